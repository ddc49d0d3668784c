/** The report's charts. */
import { useEffect, useRef } from "preact/hooks";
import type { Chart } from "../engine/types";

const NARROW_PX = 700;

export function Plot({ chart: { data, layout } }: { chart: Chart }) {
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = place.current;
    if (!element) return;
    void window.Plotly.newPlot(element, data, layout, {
      displaylogo: false,
      responsive: true,
      modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]],
    });
    return () => window.Plotly.purge(element);
  }, [data, layout]);
  return (
    <div class="scrolls">
      <div ref={place} style={{ minWidth: NARROW_PX, height: layout.height }} />
    </div>
  );
}
