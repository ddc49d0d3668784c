/** One run: its figures, its charts and its timeline. */
import type { ComponentChildren } from "preact";
import type { Run } from "../engine/types";
import { download } from "../state/files";
import { Button, Lines } from "./controls";
import { Plot } from "./Plot";
import { Result } from "./Result";

const MOST_TIMELINE_LINES = 500;

type Props = { title: string; run: Run; file?: string; children?: ComponentChildren };

export function RunReport({ title, run, file = "trace.csv", children }: Props) {
  const hidden = run.timeline.length - MOST_TIMELINE_LINES;
  const save = (
    <Button label="Save the trace" onClick={() => download(file, run.trace, "text/csv")} />
  );
  return (
    <Result title={title} of={run} buttons={save}>
      {children}
      <dl class="figures">
        {Object.entries(run.figures).map(([name, figure]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      <Lines lines={[run.basis, ...run.notes]} />
      <p>Drag across the chart to zoom, and double-click to go back.</p>
      <Plot chart={run.chart} />
      <details>
        <summary>When each fan changed, and why</summary>
        <pre>{run.timeline.slice(0, MOST_TIMELINE_LINES).join("\n")}</pre>
        {hidden > 0 && <p>The trace has the {hidden} later changes too.</p>}
      </details>
    </Result>
  );
}
