import type { FanView, Gauge } from "../engine/types";
import { sentence } from "./controls";

const BLADE = "M0 0C-14-12-16-38 0-42C16-38 10-14 0 0";
const SLOWEST_TURN_S = 2.2;

export function Fan({ fan }: { fan: FanView }) {
  const style = fan.share ? { animationDuration: `${SLOWEST_TURN_S - 1.7 * fan.share}s` } : {};
  return (
    <div class="fan" data-fan={fan.name}>
      <svg viewBox="-50 -50 100 100" aria-hidden="true">
        <circle r="47" />
        <g class={fan.share ? "blades turning" : "blades"} style={style}>
          {[0, 72, 144, 216, 288].map((angle) => (
            <path key={angle} d={BLADE} transform={`rotate(${angle})`} />
          ))}
        </g>
      </svg>
      <div>
        <div class="reading">
          {sentence(fan.name)}: {fan.speed}
        </div>
        {sentence(fan.reason)}
      </div>
    </div>
  );
}

export function Dial({ gauge: { name, title, text, value, span, unit, marks } }: { gauge: Gauge }) {
  const [low, high] = span ?? [0, 1];
  const share = (at: number) => Math.min(Math.max((at - low) / (high - low), 0), 1);
  const percent = 100 * share(value ?? low);
  const arc = "M10 52A42 42 0 0 1 94 52";
  return (
    <div class="dial card" data-input={name}>
      <svg viewBox="0 0 104 68" aria-hidden="true">
        <path d={arc} class="track" />
        <path d={arc} class="level" pathLength={100} stroke-dasharray={`${percent} 200`} />
        {Object.entries(marks).map(([words, at], i) => (
          <path
            key={words}
            d="M2 52H18"
            class={`mark-${i}`}
            transform={`rotate(${180 * share(at)} 52 52)`}
          />
        ))}
        <text x="10" y="65">
          {low}
        </text>
        <text x="94" y="65">
          {high}
        </text>
      </svg>
      <div class={value === null ? "reading missing" : "reading"}>{text}</div>
      {title}
      {Object.entries(marks).map(([words, at], i) => (
        <small key={words} class={`mark-${i}`}>
          {words}: {at} {unit}
        </small>
      ))}
    </div>
  );
}

export function Lamp({ gauge: { name, title, text, value } }: { gauge: Gauge }) {
  return (
    <div class={value ? "lamp on" : "lamp"} data-input={name}>
      <span aria-hidden="true">{value ? "●" : "○"}</span> {title}: <b>{text}</b>
    </div>
  );
}
