/** Long runs, and what they are made from. They have a worker that is ended to cancel one. */
import { signal } from "@preact/signals";
import { Engine, engine, Failure, isFailure } from "../engine/engine";
import type { Comparison, Run, Source, Titles } from "../engine/types";
import { bytesOf } from "./files";
import { attempt } from "./notice";
import { fileName, library, unread, work } from "./work";

type Sources = { source: Source; other?: Source };
type Outcome = { found: Run | Comparison; title: string; names: string[]; text: string };

export const progress = signal<number | null>(null);
export const outcome = signal<Outcome | null>(null);
export const rival = signal("");
export const rivals = signal<Record<string, Source>>({});
/** Columns and units belong to their files, and go when those do. */
export const log = signal<{ files: File[]; columns: Titles; units: Titles } | null>(null);

let runner: Engine | undefined;

export function warmUp(): Engine {
  runner ??= new Engine();
  runner.onProgress = (share) => {
    progress.value = share;
  };
  return runner;
}

export function cancel() {
  runner?.stop();
  runner = undefined;
  warmUp();
}

export function compareWith(name: string, source?: Source) {
  if (source) rivals.value = { ...rivals.value, [name]: source };
  if (outcome.value?.names.length === 2) outcome.value = null;
  rival.value = name;
}

function perform(title: string, job: (given: Sources) => Promise<Run | Comparison>) {
  return attempt(async () => {
    const [source, name] = [work.setup.value?.source, rival.value];
    if (!source || unread.value) throw new Failure("First choose a set-up, or put yours right.");
    if (progress.value !== null) return;
    progress.value = 0;
    outcome.value = null;
    try {
      const stock = () => engine.call("rival", { preset: name, source });
      const other = name ? (rivals.value[name] ?? (await stock())) : undefined;
      const theirs = other ? [`B: ${library.value?.presets[name] ?? name}`] : [];
      const names = [`${other ? "A: " : ""}${fileName.value}`, ...theirs];
      outcome.value = { found: await job({ source, other }), title, names, text: source.text };
    } catch (error) {
      if (isFailure(error, "broken")) cancel(); // It may have run out of memory.
      throw error;
    } finally {
      progress.value = null;
    }
  });
}

export function simulate(title: string, scenario: string, duration: string) {
  return perform(title, (given) => warmUp().call("simulate", { ...given, scenario, duration }));
}

const filled = (entries: Titles) => Object.entries(entries).filter(([, text]) => text.trim());

/** With no files, it is the last ones again. */
export function replay(chosen?: File[]) {
  if (progress.value !== null) return;
  if (chosen) log.value = { files: chosen, columns: {}, units: {} };
  if (!log.value) return;
  const { files } = log.value;
  const [columns, units] = [filled(log.value.columns), filled(log.value.units)];
  const title = [
    files.map((file) => file.name).join(" and "),
    ...columns.map(([name, column]) => `${name} from ${column}`),
    ...units.map(([name, unit]) => `${name} in ${unit}`),
  ].join(", ");
  const how = {
    sizes: files.map((file): [string, number] => [file.name, file.size]),
    columns: Object.fromEntries(columns),
    units: Object.fromEntries(units),
  };
  return perform(title, async (given) =>
    warmUp().call("replay", { ...given, ...how }, await bytesOf(new File(files, title))),
  );
}
