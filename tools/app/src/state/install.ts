/** Putting radfan on the board. It goes on if the user looks at another screen. */
import { computed, signal } from "@preact/signals";
import { engine, Failure, type FailureKind } from "../engine/engine";
import type { Kept, Source } from "../engine/types";
import { report, runTest } from "./bench";
import { ask, change, link, progress } from "./board";
import { downloadSource } from "./files";
import { type Notice, noticeOf } from "./notice";
import { go, screen } from "./screen";
import { latest, remember } from "./stored";
import { work } from "./work";

export const KEPT_NAME = "fans-from-board.toml";
const MOST_KEPT = 20;
const RECOVERS = "The board restarts by itself, with the firmware and settings that it had.";

type Dated = Kept & { date: string };

export const kept = signal<Dated[]>(latest("kept") ?? []);
export const ending = signal<(Notice & { kind?: FailureKind; warnings?: string[] }) | null>(null);

engine.onKept = (old) => {
  if (link.value?.demo) return; // It has only what this page gave it.
  const dated = { ...old, date: new Date().toLocaleString() };
  kept.value = [dated, ...(latest<Dated[]>("kept") ?? [])].slice(0, MOST_KEPT);
  remember("kept", kept.value);
  void saveKept(old.source);
};

export const saveKept = (source: Source) => downloadSource(KEPT_NAME, source);

// An ending is about one set-up on one board, and a bench test may answer its warnings.
const connected = computed(() => link.value !== null);
const text = computed(() => work.setup.value?.source.text);
for (const subject of [connected, text, report]) {
  subject.subscribe(() => {
    ending.value = null;
  });
}

async function write(job: () => Promise<string[]>) {
  ending.value = progress.value = null;
  engine.send({ type: "cancel", cancelled: false });
  try {
    const warnings = await change("Installing", job);
    ending.value = { tone: "good", text: "Installed. The board is controlling.", warnings };
    if (screen.value === "install" && (await ask("lacks_polarity", {}))) {
      go("bench");
      void runTest(true);
    }
  } catch (error) {
    const kind = error instanceof Failure ? error.kind : "broken";
    const said =
      kind === "cancelled" ? { tone: "warning" as const, text: "Stopped." } : noticeOf(error);
    const interrupted = progress.value !== null && progress.value < 1;
    ending.value = { ...said, kind, text: interrupted ? `${said.text} ${RECOVERS}` : said.text };
  }
}

export const install = (source: Source, replace_main = false) =>
  write(() => ask("install", { source, replace_main }));

export const update = () => write(() => ask("update", {}));

export const stopInstall = () => engine.send({ type: "cancel", cancelled: true });
