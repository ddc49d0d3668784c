"""python -m radfan_proof.spice [CONFIG [KEY=VALUE ...]]: the circuit checks, for all or one."""

import sys
from concurrent.futures import ProcessPoolExecutor

from radfan_proof.figures import report
from radfan_proof.spice.broken import broken_figures
from radfan_proof.spice.campaign import circuit_figures

if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        chosen = [tuple(sys.argv[1:])] if sys.argv[1:] else None
        broken = [] if chosen else [("Broken circuits", lambda: broken_figures(pool))]
        report(("Circuits, in ngspice", lambda: circuit_figures(pool, chosen)), *broken)
