/** The report's charts. */
import { useEffect, useRef } from "preact/hooks";
import type { Chart } from "../engine/types";
import { Lines } from "./controls";

/** Plotly's first chart takes it the longest, so it gets a small one while nobody waits. */
export async function warmUpPlots() {
  const element = document.createElement("div");
  await window.Plotly.newPlot(element, [
    { y: [0, 1], mode: "lines" },
    { y: [1], type: "bar" },
  ]);
  window.Plotly.purge(element);
}

const PAPER_PX = 660;

export function Plot({ chart }: { chart: Chart }) {
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = place.current;
    if (!element) return;
    void window.Plotly.newPlot(element, chart.data, chart.layout, {
      displaylogo: false,
      responsive: true,
      modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]],
    });
    const forPaper = () => window.Plotly.relayout(element, { width: PAPER_PX });
    const forScreen = () => window.Plotly.relayout(element, { width: undefined, autosize: true });
    addEventListener("beforeprint", forPaper);
    addEventListener("afterprint", forScreen);
    return () => {
      removeEventListener("beforeprint", forPaper);
      removeEventListener("afterprint", forScreen);
      window.Plotly.purge(element);
    };
  }, [chart]);
  const dotted = (chart.layout as { meta?: string[] }).meta ?? [];
  return (
    <>
      <div ref={place} style={{ height: `${chart.layout.height}px` }} />
      {dotted.length > 0 && (
        <div class="key">
          The dotted lines: <Lines lines={dotted} />
        </div>
      )}
    </>
  );
}
