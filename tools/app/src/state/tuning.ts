/** The board's own file, while it is being changed. */
import { computed, signal } from "@preact/signals";
import { engine, Failure } from "../engine/engine";
import type { Source } from "../engine/types";
import { ask, change, link } from "./board";
import { Editor } from "./editor";
import { notice } from "./notice";
import { adopt, fileName, unread, work } from "./work";

export const tuning = new Editor("“Throw my changes away” takes it all back.");
export const onBoard = signal<Source | null>(null);

computed(() => link.value === null).subscribe(() => {
  tuning.setup.value = onBoard.value = null;
});

/** False if the board's file is not the one that was read before. The form then starts afresh. */
async function readBoard(): Promise<boolean> {
  const source = await ask("configuration", {});
  if (source.text === onBoard.value?.text) return true;
  tuning.setup.value = await engine.call("examine", { source, name: "The board's file" });
  onBoard.value = source;
  return false;
}

export const refresh = () => tuning.inTurn(readBoard);

export function discard() {
  onBoard.value = null;
  return refresh();
}

/** The user's own set-up gets the same change, and keeps any edits of its own. */
async function putOnBoard(old: Source, source: Source) {
  const warnings = await change("Restarting", () => ask("configure", { source }));
  const own = unread.value ? null : await work.settled();
  const given = own && { source: own.source, other: old, new: source };
  const changed = given && (await engine.call("with_changes", given));
  if (changed) adopt(changed, fileName.value);
  const rest = changed
    ? "So does your set-up. Undo takes it out of your set-up alone."
    : "It could not be made to your own set-up, which is unchanged.";
  notice.value = { tone: "good", text: ["The board has the change.", rest, ...warnings].join(" ") };
}

export async function apply() {
  const [after, old] = [await tuning.settled(), onBoard.value];
  if (!after?.valid || !old) return;
  if (!(await readBoard())) {
    throw new Failure("The board's settings have changed meanwhile. Make your change again.");
  }
  await putOnBoard(old, after.source);
}

export async function keepShift() {
  await putOnBoard(await ask("configuration", {}), await ask("shifted", {}));
}
