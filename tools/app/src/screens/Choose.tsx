import { useEffect, useRef, useState } from "preact/hooks";
import { engine } from "../engine/engine";
import type { Question, Titles } from "../engine/types";
import { attempt } from "../state/notice";
import { go } from "../state/screen";
import { adopt, library, work } from "../state/work";

export const UNITS = { metric: "°C, kPa and km/h", us: "°F, psi and mph" };

const OWN_SENSOR = "sensor";
const OWN_PWM_FAN = "single-pwm";

type Asked = { text: string; options: Titles };

/** The questions that these answers have met, with the next one last, and what they have chosen. */
function follow(from: NonNullable<typeof library.value>, answers: string[]) {
  const asked: Asked[] = [];
  let at: Question | string | undefined = from.questions;
  while (typeof at === "object") {
    const texts: string[] = Object.keys(at.answers);
    asked.push({ text: at.text, options: Object.fromEntries(texts.map((text) => [text, text])) });
    at = at.answers[answers[asked.length - 1] ?? ""];
  }
  if (!at) return { asked, chosen: null };
  const next = (text: string, options: Titles) => answers[asked.push({ text, options }) - 1];
  const signals = { ...from.fan_profiles, unchosen: "I do not know yet: only simulate it" };
  const profile = at === OWN_PWM_FAN ? next("Which signal does your fan take?", signals) : "";
  if (profile === undefined) return { asked, chosen: null };
  const sources = { [OWN_SENSOR]: "From a sensor that is wired to the board", ...from.ecus };
  const source = from.read_coolant.includes(at)
    ? next("Where will the coolant temperature come from? An ECU needs a CAN module.", sources)
    : OWN_SENSOR;
  const board = source && next("Which board will you use? You can change it later.", from.boards);
  const units = board && next("Which units do you use?", UNITS);
  const ecu = source === OWN_SENSOR ? "" : source;
  return { asked, chosen: units ? { preset: at, board, units, ecu, profile } : null };
}

export function Choose() {
  const [answers, setAnswers] = useState<string[]>([]);
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (answers.length) heading.current?.focus();
  }, [answers]);
  const from = library.value;
  if (!from) return null;
  const { asked } = follow(from, answers);
  const pick = (answer: string) => {
    const { chosen } = follow(from, [...answers, answer]);
    if (!chosen) return setAnswers([...answers, answer]);
    return attempt(async () => {
      adopt(await engine.call("init", chosen));
      go("setup");
    });
  };
  return (
    <div class="narrow">
      <p>
        radfan runs a car's electric cooling fans from a small relay board. A few questions find the
        set-up for yours. You need no board to try it.
      </p>
      {work.setup.value && <p>A new set-up replaces the one you have. Undo brings that back.</p>}
      {asked.map(({ text, options }, i) =>
        i < answers.length ? (
          <div class="card bar" key={text}>
            <span>
              {text} <b>{options[answers[i] ?? ""]}</b>
            </span>
            <button type="button" onClick={() => setAnswers(answers.slice(0, i))}>
              Change
            </button>
          </div>
        ) : (
          <section class="card answers" key={text}>
            <h2 ref={heading} tabIndex={-1}>
              {text}
            </h2>
            {Object.entries(options).map(([answer, title]) => (
              <button type="button" key={answer} onClick={() => pick(answer)}>
                {title}
              </button>
            ))}
          </section>
        ),
      )}
    </div>
  );
}
