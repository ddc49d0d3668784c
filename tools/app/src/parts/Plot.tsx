/** The report's charts. */
import { useEffect, useMemo, useRef } from "preact/hooks";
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

const PAPER_PX = { width: 660, height: 940 };

export function Plot({ chart }: { chart: Chart }) {
  const place = useRef<HTMLDivElement>(null);
  const height = useMemo(() => chart.layout.height ?? 0, [chart]); // Plotly writes to the layout.
  useEffect(() => {
    const element = place.current;
    if (!element) return;
    void window.Plotly.newPlot(element, chart.data, chart.layout, {
      displaylogo: false,
      responsive: true,
      modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]],
    });
    const resize = (width: number | undefined, height: number) => {
      element.style.height = `${height}px`;
      void window.Plotly.relayout(element, { width, height, autosize: !width });
    };
    const forPaper = () => resize(PAPER_PX.width, Math.min(height, PAPER_PX.height));
    const forScreen = () => resize(undefined, height);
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
      <div ref={place} style={{ height: `${height}px`, breakInside: "avoid" }} />
      {dotted.length > 0 && (
        <div class="key">
          The dotted lines: <Lines lines={dotted} />
        </div>
      )}
    </>
  );
}
