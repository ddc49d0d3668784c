/** A small chart that is cheap to draw again. Its lines differ by dashes as well as colour. */
import type { Point } from "../engine/types";

/** A point whose height is NaN is a gap. */
export type Line = { name: string; points: Point[] };

type Props = {
  title: string;
  lines: Line[];
  across: { label: string; span: Point };
  up: { labels: string[]; span: Point };
  height?: number;
};

const WIDTH = 420;
const [LEFT, TOP, RIGHT, BOTTOM] = [62, 10, 14, 40];
const DASHES = ["", "8 5", "2 4", "10 4 2 4"];

function ticks([low, high]: Point): number[] {
  const rough = (high - low) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((each) => each * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  const count = Math.floor(high / step) - first + 1;
  return Array.from({ length: count || 0 }, (_, i) => Number(((first + i) * step).toPrecision(6)));
}

export function LineChart({ title, lines, across, up, height = 170 }: Props) {
  const share = (value: number, [low, high]: Point) => (value - low) / (high - low || 1);
  const x = (value: number) => LEFT + share(value, across.span) * (WIDTH - LEFT - RIGHT);
  const y = (part: number) => height - BOTTOM - part * (height - BOTTOM - TOP);
  const path = (points: Point[]) =>
    points
      .map(([a, b], i) => {
        const move = Number.isNaN(points[i - 1]?.[1] ?? Number.NaN) ? "M" : "L";
        return Number.isNaN(b) ? "" : `${move}${x(a)} ${y(share(b, up.span))}`;
      })
      .join("");
  return (
    <figure class="chart">
      <svg viewBox={`0 0 ${WIDTH} ${height}`} role="img" aria-label={title}>
        {up.labels.map((label, i) => {
          const level = y(i / (up.labels.length - 1));
          return (
            <g key={label}>
              <line class="grid" x1={LEFT} x2={WIDTH - RIGHT} y1={level} y2={level} />
              <text x={LEFT - 6} y={level + 4} text-anchor="end">
                {label}
              </text>
            </g>
          );
        })}
        {ticks(across.span).map((tick) => (
          <g key={tick}>
            <line class="grid" x1={x(tick)} x2={x(tick)} y1={y(0)} y2={y(1)} />
            <text x={x(tick)} y={y(0) + 17} text-anchor="middle">
              {tick}
            </text>
          </g>
        ))}
        <text x={(LEFT + WIDTH) / 2} y={height - 4} text-anchor="middle">
          {across.label}
        </text>
        {lines.map(({ name, points }, i) => (
          <path
            key={name}
            class={`line line-${i % DASHES.length}`}
            stroke-dasharray={DASHES[i % DASHES.length]}
            d={path(points)}
          />
        ))}
      </svg>
      <figcaption>
        {lines.map(({ name }, i) => (
          <span key={name}>
            <svg viewBox="0 0 30 8" aria-hidden="true">
              <path
                d="M0 4H30"
                class={`line line-${i % DASHES.length}`}
                stroke-dasharray={DASHES[i % DASHES.length]}
              />
            </svg>{" "}
            {name}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
