/** One run: its figures, its charts and its timeline. */
import type { Run } from "../engine/types";
import { download } from "../state/files";
import { Fold, Lines } from "./controls";
import { Plot } from "./Plot";

const MOST_TIMELINE_LINES = 500;

export function RunReport({ run, file = "trace.csv" }: { run: Run; file?: string }) {
  const hidden = run.timeline.length - MOST_TIMELINE_LINES;
  return (
    <>
      <dl class="figures">
        {Object.entries(run.figures).map(([name, figure]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      <Lines lines={run.notes} />
      <p>Drag across the chart to zoom, and double-click to go back.</p>
      <Plot chart={run.chart} />
      <Fold title="When each fan changed, and why">
        <pre>{run.timeline.slice(0, MOST_TIMELINE_LINES).join("\n")}</pre>
        {hidden > 0 && <p>The trace has the {hidden} later changes too.</p>}
      </Fold>
      <button type="button" onClick={() => download(file, run.trace, "text/csv")}>
        Save the trace
      </button>
    </>
  );
}
