"""Every rule by name. A campaign fails if one of them had nothing to judge."""

from radfan_proof.faults.oracle.hot_engine import RULE as STRICT_RULE
from radfan_proof.faults.oracle.obd import RULES as OBD_RULES
from radfan_proof.faults.oracle.recorder import RULES as RECORDER_RULES
from radfan_tools.schema.fault_codes import FAULTS

_DEMANDS = (
    *("coolant", "overheat", "failed coolant sensor", "coolant switch", "A/C", "high pressure"),
    *("lost A/C switch", "failed pressure sensor", "hot oil", "failed oil sensor"),
    *("trinary switch", "lost trinary switch", "dashboard switch", "after-run", "bench override"),
    *("cover for a failed fan", "minimal mode"),
)
_OUTPUTS = ("warning_lamp", "compressor_permit", "idle_up", "fan_wake", "power_hold", "feedback")

RULES = {
    STRICT_RULE,
    *RECORDER_RULES,
    *OBD_RULES,
    *(f"runs for {demand}" for demand in _DEMANDS),
    "runs at the level asked for",
    "runs no higher or longer than asked",
    "off unless asked",
    "off while cranking",
    "off for the delay after cranking",
    "off while the bonnet is open",
    "off while waiting for the engine",
    "off at road speed",
    "off once the battery is flat",
    "off in a car that seems parked",
    "the minimum run is kept",
    "a stopped fan rests",
    "running fans do not drop out at key-off",
    "motors start apart",
    "the radiator fan starts first",
    "speed rises no faster than the ramp",
    "a jammed fan is stopped",
    "a jammed fan rests",
    "only allowed relay patterns",
    "dead time between speeds",
    "relays close a step apart",
    "low with mid only in passing",
    "a duty is in the fan's profile",
    "the motor runs as commanded",
    "the motor runs no faster than allowed",
    "a thermal stop holds",
    "minimal mode keeps a thermal stop",
    *(f"{code} appears" for code in FAULTS),
    "a fault code clears",
    "no fault code without its cause",
    *(f"{output} is {state}" for output in _OUTPUTS for state in ("on when due", "off otherwise")),
    "idle_up leads a start",
    "the lamp tests itself",
    "the lamp shows a fault",
    "the lamp counts out the fault",
    "no reset without a cause",
    "a hang ends in 3 s",
    "minimal mode only after failures",
    "a pause is asked for",
    "an abandoned pause ends",
    "safe state when control is given up",
    "a service pause ends at key-on",
}
