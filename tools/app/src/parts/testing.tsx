/** What every screen that runs a fan has. */
import { useEffect, useRef, useState } from "preact/hooks";
import type { Prompt } from "../engine/types";
import { active, answer, stop } from "../state/bench";
import { link } from "../state/board";

const ANSWERS: Record<string, string> = { y: "Yes", n: "No", s: "Skip" };

const MARKS: Record<string, string> = { PASS: "✓", FAIL: "✕" };

/** Words that begin with a verdict. */
export const marked = (words: string) => `${MARKS[words.slice(0, 4)] ?? "–"} ${words}`;

const DOUBLE_CLICK_MS = 700;

type Props = { asked: Prompt; onAnswer?: (choice: string) => void };

/** Neither leaning on Enter nor the second half of a double click can answer it. */
export function Asking({ asked, onAnswer = answer }: Props) {
  const question = useRef<HTMLParagraphElement>(null);
  const [read, setRead] = useState<Prompt | null>(null);
  useEffect(() => {
    question.current?.focus();
    const timer = setTimeout(() => setRead(asked), DOUBLE_CLICK_MS);
    return () => clearTimeout(timer);
  }, [asked]);
  return (
    <>
      <p class="question" ref={question} tabIndex={-1}>
        {asked.text}
      </p>
      <div class="buttons">
        {[...asked.choices].map((choice) => (
          <button
            type="button"
            key={choice}
            disabled={read !== asked}
            onClick={() => onAnswer(choice)}
          >
            {ANSWERS[choice] ?? choice}
          </button>
        ))}
      </div>
    </>
  );
}

function inCharge() {
  if (active.value) return "This page is in charge of the fans.";
  if (link.value?.state === "lost") return "Keep clear. A fan may run on for some seconds.";
  return "The board is in charge of the fans.";
}

/** Esc is Stop too, and so is leaving the screen. */
export function StopBar() {
  useEffect(() => {
    const escapes = ({ key }: KeyboardEvent) => key === "Escape" && stop();
    addEventListener("keydown", escapes);
    return () => {
      removeEventListener("keydown", escapes);
      if (active.value) void stop();
    };
  }, []);
  return (
    <div class="stop-bar">
      <span role="status">{inCharge()}</span>
      <button type="button" class="stop" onClick={() => stop()}>
        Stop
      </button>
    </div>
  );
}
