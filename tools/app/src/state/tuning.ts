/** The board's own file, while it is being changed. */
import { computed, signal } from "@preact/signals";
import { engine, Failure } from "../engine/engine";
import type { Source } from "../engine/types";
import { ask, change, link } from "./board";
import { Editor } from "./editor";
import { notice } from "./notice";
import { adopt, fileName, work } from "./work";

export const tuning = new Editor();
export const onBoard = signal<Source | null>(null);

computed(() => link.value === null).subscribe(() => {
  tuning.setup.value = onBoard.value = null;
});

/** False if the board's file is not the one that was read before. The form then starts afresh. */
export async function readBoard(): Promise<boolean> {
  const source = await ask("configuration", {});
  if (source.text === onBoard.value?.text) return true;
  tuning.setup.value = await engine.call("examine", { source, name: "The board's file" });
  onBoard.value = source;
  return false;
}

export async function apply() {
  const after = await tuning.settled();
  if (!after?.valid) return;
  if (!(await readBoard())) {
    throw new Failure("The board's settings have changed meanwhile. Make your change again.");
  }
  const own = work.setup.value?.source.text === onBoard.value?.text;
  const warnings = await change("Restarting", () => ask("configure", { source: after.source }));
  if (own) adopt(after, fileName.value);
  const rest = own
    ? "So does your set-up. Undo takes it out of your set-up alone."
    : "Your own set-up is different, and is unchanged.";
  notice.value = { tone: "good", text: ["The board has the change.", rest, ...warnings].join(" ") };
}
