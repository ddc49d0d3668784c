/** The user's own set-up, with its history. */
import { signal } from "@preact/signals";
import { engine } from "../engine/engine";
import type { Question, Setup, Source, Titles } from "../engine/types";
import { Editor } from "./editor";
import { downloadSource, readSetup } from "./files";
import { go } from "./screen";
import { recall, remember } from "./stored";

type Version = { name: string; source: Source };

const USUAL_NAME = "fans.toml";
const MOST_UNDOS = 30;

export const library = signal<{ questions: Question; boards: Titles; presets: Titles } | null>(
  null,
);
export const fileName = signal(USUAL_NAME);
export const earlier = signal<Version[]>(recall("earlier") ?? []);
export const work = new Editor((source) => store(source && { name: fileName.value, source }));

function store(replaced?: Version) {
  if (replaced) earlier.value = [...earlier.value, replaced].slice(-MOST_UNDOS);
  remember("work", { name: fileName.value, source: work.setup.value?.source });
  remember("earlier", earlier.value);
}

/** Undo brings back what it replaces. */
export function adopt(setup: Setup, name = USUAL_NAME) {
  const source = work.setup.value?.source;
  const replaced = source
    ? { name: fileName.value, source }
    : (recall<Version>("work") ?? undefined);
  work.setup.value = setup;
  fileName.value = name;
  store(replaced);
}

export async function undo() {
  await work.settled();
  const last = earlier.value.at(-1);
  if (!last) return;
  earlier.value = earlier.value.slice(0, -1);
  work.setup.value = await engine.call("examine", last);
  fileName.value = last.name;
  store();
}

export async function open(files: File[]) {
  const { name, setup } = await readSetup(files);
  adopt(setup, name);
  go("setup");
}

export async function save() {
  const setup = await work.settled();
  if (setup) downloadSource(fileName.value, setup.source, setup.form.board);
}

export async function start() {
  const { questions, catalogue } = await engine.call("start", {});
  const last = recall<Version>("work");
  try {
    if (last?.source) {
      work.setup.value = await engine.call("examine", last);
      fileName.value = last.name;
    }
  } finally {
    library.value = { questions, ...catalogue };
  }
}
