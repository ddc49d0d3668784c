import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { engine } from "../engine/engine";
import type { Asked } from "../engine/types";
import { Button } from "../parts/controls";
import { attempt } from "../state/notice";
import { go } from "../state/screen";
import { recall, remember } from "../state/stored";
import { adopt, work } from "../state/work";

const talk = signal<{ answers: string[]; asked: Asked[] } | null>(null);
const thinking = signal(false);

function give(answers: string[]) {
  thinking.value = true;
  return attempt(async () => {
    const { asked, text } = await engine.call("interview", { answers });
    talk.value = { asked, answers: answers.slice(0, asked.length - 1) };
    remember("answers", talk.value.answers);
    if (text === null) return;
    adopt(await engine.call("examine", { source: { text, board_text: null } }));
    go("setup");
  }).finally(() => {
    thinking.value = false;
  });
}

function Question({ asked, onAnswer }: { asked: Asked; onAnswer: (answer: string) => void }) {
  const [ticked, setTicked] = useState<string[]>([]);
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => void (talk.value?.answers.length && heading.current?.focus()), []);
  const tick = (one: string) =>
    setTicked(ticked.includes(one) ? ticked.filter((other) => other !== one) : [...ticked, one]);
  return (
    <fieldset class="card answers" disabled={thinking.value}>
      <h2 ref={heading} tabIndex={-1}>
        {asked.text}
      </h2>
      {Object.entries(asked.options).map(([answer, title]) =>
        asked.many ? (
          <label key={answer}>
            <input type="checkbox" checked={ticked.includes(answer)} onClick={() => tick(answer)} />{" "}
            {title}
          </label>
        ) : (
          <Button key={answer} label={title} onClick={() => onAnswer(answer)} />
        ),
      )}
      {asked.many && <Button label="That is all" primary onClick={() => onAnswer(ticked.join())} />}
    </fieldset>
  );
}

function said({ options, many }: Asked, answer: string) {
  const titles = (many ? answer.split(",") : [answer]).flatMap((one) => options[one] ?? []);
  return titles.join(". ") || "Nothing";
}

export function Choose() {
  useEffect(() => {
    // Answers that were stored may lead nowhere in this release.
    if (!talk.value) void give(recall("answers") ?? []).then(() => void (talk.value || give([])));
  }, []);
  const { answers, asked } = talk.value ?? { answers: [], asked: [] };
  return (
    <div class="narrow">
      <p>
        radfan runs a car's electric cooling fans from a small relay board. A few questions find the
        set-up for yours. You need no board to try it.
      </p>
      {work.setup.value && <p>A new set-up replaces the one you have. Undo brings that back.</p>}
      {asked.map((one, i) =>
        i < answers.length ? (
          <div class="card bar" key={one.text}>
            <span>
              {one.text} <b>{said(one, answers[i] ?? "")}</b>
            </span>
            <Button label="Change" onClick={() => give(answers.slice(0, i))} />
          </div>
        ) : (
          <Question key={one.text} asked={one} onAnswer={(answer) => give([...answers, answer])} />
        ),
      )}
      {thinking.value && <p role="status">Working…</p>}
    </div>
  );
}
