/** The car around the demo board. */
import { useState } from "preact/hooks";
import { engine } from "../engine/engine";
import type { DemoControl } from "../engine/types";
import { stop } from "../state/bench";
import { ask, change, demo } from "../state/board";
import { attempt } from "../state/notice";
import { screen } from "../state/screen";
import { Select, SidePanel, sentence } from "./controls";
import { Fan } from "./instruments";

const DAMAGES: Record<string, string> = { open: "Wire cut", short: "Wire shorted" };

const alter = (what: string, job: () => Promise<unknown>) =>
  attempt(() => stop().then(() => change(what, job)));

function Control({ control: { gauge, damage, damages, follows } }: { control: DemoControl }) {
  const { name, title, text, value, span } = gauge;
  // The board's answer comes a moment later, and must not pull a slider back meanwhile.
  const [held, setHeld] = useState<number | null>(null);
  const set = (to: number) => attempt(() => engine.call("demo_set", { name, value: to }));
  return (
    <div class="demo-control">
      <span>
        {title}: <b>{text}</b>
      </span>
      {!follows && span && (
        <input
          type="range"
          aria-label={title}
          aria-valuetext={text}
          min={span[0]}
          max={span[1]}
          step={span[1] - span[0] > 30 ? 1 : 0.1}
          value={held ?? value ?? 0}
          onInput={({ currentTarget: { valueAsNumber } }) => {
            setHeld(valueAsNumber);
            void set(valueAsNumber);
          }}
          onBlur={() => setHeld(null)}
        />
      )}
      {!follows && !span && (
        <button
          type="button"
          aria-label={title}
          aria-pressed={!!value}
          onClick={() => set(value ? 0 : 1)}
        >
          {value ? "Turn off" : "Turn on"}
        </button>
      )}
      <select
        aria-label={`Wire of ${name}`}
        class={damage ? "damaged" : ""}
        onChange={({ currentTarget }) =>
          attempt(() => {
            const how = damages.find((one) => one === currentTarget.value) ?? null;
            return engine.call("demo_damage", { name, how });
          })
        }
      >
        <option value="">Wire good</option>
        {damages.map((how) => (
          <option key={how} value={how} selected={how === damage}>
            {DAMAGES[how]}
          </option>
        ))}
      </select>
    </div>
  );
}

export function DemoPanel() {
  const view = demo.value;
  if (!view) return null;
  return (
    <SidePanel title={view.keys.length ? "The demo car" : "The demo bench"}>
      {view.fans.map((fan) => (
        <Fan key={fan.name} fan={fan} />
      ))}
      {Object.entries(view.outputs).map(([title, on]) => (
        <div key={title}>
          {title}: <b>{on ? "on" : "off"}</b>
        </div>
      ))}
      {view.loose_fans.length > 0 && (
        <Select
          label="The fan on the bench"
          value={view.loose_fan}
          options={Object.fromEntries(view.loose_fans.map((words) => [words, sentence(words)]))}
          onPick={(words) => alter("Fitting that fan", () => ask("demo_fan", { words }))}
        />
      )}
      {screen.value === "history" && view.seasons.length > 0 && (
        <fieldset class="buttons">
          <legend>Make up a season of drives</legend>
          {view.seasons.map((trouble) => (
            <button
              type="button"
              key={trouble}
              onClick={() => alter("Driving", () => ask("demo_season", { trouble }))}
            >
              {sentence(trouble)}
            </button>
          ))}
        </fieldset>
      )}
      <fieldset class="buttons" hidden={!view.keys.length}>
        <legend>Key</legend>
        {view.keys.map((position) => (
          <button
            type="button"
            key={position}
            aria-pressed={position === view.key}
            onClick={() => attempt(() => engine.call("demo_key", { position }))}
          >
            {sentence(position)}
          </button>
        ))}
      </fieldset>
      {[...view.controls]
        .sort((a, b) => Number(a.follows) - Number(b.follows))
        .map((control) => (
          <Control key={control.gauge.name} control={control} />
        ))}
      <p>The demo board keeps its own settings. Install gives it your set-up as it is now.</p>
    </SidePanel>
  );
}
