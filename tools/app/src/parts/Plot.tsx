/** The report's charts. */
import type { Layout } from "plotly.js";
import { useEffect, useRef } from "preact/hooks";
import type { Chart } from "../engine/types";

const LEAST_WIDTH_PX = 820;
const PAPER_PX = 660;
const LETTER_PX = 6.6;

/** Left to find its own margins, Plotly draws it all several times, which freezes the page. */
function withMargins({ data, layout }: Chart): Partial<Layout> {
  const traces = data as { name?: string; type?: string; y?: unknown[] }[];
  const widest = (texts: unknown[]) =>
    LETTER_PX * Math.max(...texts.map((text) => String(text).length));
  const lanes = traces.flatMap((trace) => (trace.type === "bar" ? [trace.y?.[0]] : []));
  const l = 15 + widest(["medium", ...lanes]);
  const r = 55 + widest(traces.map((trace) => trace.name));
  return { ...layout, margin: { ...layout.margin, l, r, autoexpand: false } as Layout["margin"] };
}

/** Plotly's first chart takes it the longest, so it gets a small one while nobody waits. */
export async function warmUpPlots() {
  const element = document.createElement("div");
  await window.Plotly.newPlot(element, [
    { y: [0, 1], mode: "lines" },
    { y: [1], type: "bar" },
  ]);
  window.Plotly.purge(element);
}

/** A `narrow` chart has no long labels, and fits a phone or a sheet of paper. */
export function Plot({ chart, narrow }: { chart: Chart; narrow?: boolean }) {
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = place.current;
    if (!element) return;
    void window.Plotly.newPlot(element, chart.data, narrow ? chart.layout : withMargins(chart), {
      displaylogo: false,
      responsive: true,
      modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]],
    });
    return () => window.Plotly.purge(element);
  }, [chart]);
  const width = narrow ? { maxWidth: PAPER_PX } : { minWidth: LEAST_WIDTH_PX };
  return (
    <div class="scrolls">
      <div ref={place} style={{ ...width, height: chart.layout.height }} />
    </div>
  );
}
