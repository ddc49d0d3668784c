/** What every screen that runs a fan has. */
import { useEffect, useRef } from "preact/hooks";
import type { Prompt } from "../engine/types";
import { active, answer, stop } from "../state/bench";
import { link } from "../state/board";

const ANSWERS: Record<string, string> = { y: "Yes", n: "No", s: "Skip" };

/** The focus goes to the question, so that leaning on Enter confirms nothing. */
export function Asking({ asked }: { asked: Prompt }) {
  const question = useRef<HTMLParagraphElement>(null);
  useEffect(() => question.current?.focus(), [asked]);
  return (
    <>
      <p class="question" ref={question} tabIndex={-1}>
        {asked.text}
      </p>
      <div class="buttons">
        {[...asked.choices].map((choice) => (
          <button type="button" key={choice} onClick={() => answer(choice)}>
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
