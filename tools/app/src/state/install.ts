/** Putting radfan on the board. It goes on if the user looks at another screen. */
import { signal } from "@preact/signals";
import { engine, Failure, type FailureKind } from "../engine/engine";
import type { Kept, Source } from "../engine/types";
import { ask, change } from "./board";
import { downloadSource } from "./files";
import { type Notice, noticeOf } from "./notice";
import { recall, remember } from "./stored";

export const KEPT_NAME = "fans-from-board.toml";
const RECOVERS = "The board restarts within 10 s, with the firmware and settings that it had.";

export const written = signal<number | null>(null);
export const kept = signal<Kept | null>(recall("kept"));
export const ending = signal<(Notice & { kind?: FailureKind; warnings?: string[] }) | null>(null);

engine.onProgress = (share) => {
  written.value = share;
};
engine.onKept = (old) => {
  kept.value = old;
  remember("kept", old);
  downloadSource(KEPT_NAME, old.source);
};

async function write(job: () => Promise<string[]>) {
  ending.value = written.value = null;
  engine.send({ type: "cancel", cancelled: false });
  try {
    const warnings = await change("Installing", job);
    ending.value = { tone: "good", text: "Installed. The board is controlling.", warnings };
  } catch (error) {
    const kind = error instanceof Failure ? error.kind : "broken";
    const said =
      kind === "cancelled" ? { tone: "warning" as const, text: "Stopped." } : noticeOf(error);
    const interrupted = written.value !== null && written.value < 1;
    ending.value = { ...said, kind, text: interrupted ? `${said.text} ${RECOVERS}` : said.text };
  }
}

export const install = (source: Source, replace_main = false) =>
  write(() => ask("install", { source, replace_main }));

export const update = () => write(() => ask("update", {}));

export const stopInstall = () => engine.send({ type: "cancel", cancelled: true });
