/** The user's own set-up, with its history. */
import { type Signal, signal } from "@preact/signals";
import { engine } from "../engine/engine";
import type { Catalogue, Setup, Source } from "../engine/types";
import { Editor } from "./editor";
import { download, downloadSource, readSetup } from "./files";
import { go } from "./screen";
import { latest, recall, remember } from "./stored";

type Unread = { text: string; why: string };
type Version = { name: string; source: Source; unread?: Unread | null };

const USUAL_NAME = "fans.toml";
const MOST_UNDOS = 30;

export const library = signal<Catalogue | null>(null);
export const fileName = signal(USUAL_NAME);
export const earlier = signal<Version[]>(recall("earlier") ?? []);
export const undone = signal<Version[]>([]);
export const work = new Editor("Undo takes it all back.", (source) =>
  store(source && { name: fileName.value, source }),
);

/** Text that the user has typed in place of the file, and that cannot be read yet. */
export const unread = signal<Unread | null>(null);

let known: Version | null = null; // What this tab last stored, or started from.

function store(replaced?: Version) {
  if (replaced) undone.value = [];
  // Another tab's work is about to be written over, so it joins what Undo can bring back.
  const stored = latest<Version>("work");
  const foreign = stored?.source && stored.source.text !== known?.source.text ? [stored] : [];
  const lost = [...foreign, ...(replaced ? [replaced] : [])];
  earlier.value = [...earlier.value, ...lost].slice(-MOST_UNDOS);
  const source = work.setup.value?.source;
  known = source ? { name: fileName.value, source } : null;
  remember("work", known);
  remember("earlier", earlier.value);
}

/** For a reload while the user is still typing. */
export function keepTyped(text: string) {
  remember("unread", { text, why: "You were typing this, and it has not been used yet." });
}

export function keepUnread(typed: Unread | null) {
  unread.value = typed;
  remember("unread", typed ?? false);
}

/** Undo brings back what it replaces. */
export function adopt(setup: Setup, name = USUAL_NAME) {
  const source = work.setup.value?.source;
  const replaced = source && { name: fileName.value, source, unread: unread.value };
  work.lastWired.clear();
  work.setup.value = setup;
  fileName.value = name;
  keepUnread(null);
  store(replaced);
}

/** Takes the last of one list, and puts what it replaces on the other. */
async function step(from: Signal<Version[]>, to: Signal<Version[]>) {
  const source = work.setup.value?.source;
  const last = from.value.at(-1);
  if (!last) return;
  from.value = from.value.slice(0, -1);
  if (source) to.value = [...to.value, { name: fileName.value, source, unread: unread.value }];
  work.setup.value = await engine.call("examine", { name: last.name, source: last.source });
  if (last.name !== fileName.value) work.lastWired.clear();
  keepUnread(last.unread ?? null);
  fileName.value = last.name;
  store();
}

export const undo = () => work.inTurn(() => step(earlier, undone));
export const redo = () => work.inTurn(() => step(undone, earlier));

export async function open(files: File[]) {
  const { name, setup } = await readSetup(files);
  adopt(setup, name);
  go("setup");
}

export async function save() {
  const setup = await work.settled();
  if (!setup) return;
  if (unread.value) download(fileName.value, unread.value.text, "application/toml");
  else await downloadSource(fileName.value, setup.source);
}

export async function start() {
  const catalogue = await engine.call("start", {});
  const last = recall<Version>("work");
  try {
    if (last?.source) {
      work.setup.value = await engine.call("examine", last);
      fileName.value = last.name;
      known = last;
      unread.value = recall<typeof unread.value>("unread") || null;
    }
  } finally {
    library.value = catalogue;
  }
}
