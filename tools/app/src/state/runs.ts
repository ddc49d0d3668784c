/** Long runs. They have a worker to themselves, and are cancelled by ending it. */
import { signal } from "@preact/signals";
import { Engine, isFailure } from "../engine/engine";
import type { Calls, Run } from "../engine/types";
import { attempt } from "./notice";
import { fileName, work } from "./work";

export type Outcome = { title: string } & (
  | { run: Run }
  | { comparison: Calls["compare"][1]; names: [string, string] }
);

export const progress = signal<number | null>(null);
/** With the set-up that it is of. */
export const outcome = signal<(Outcome & { name: string; text?: string }) | null>(null);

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

export function perform(job: (engine: Engine) => Promise<Outcome>) {
  return attempt(async () => {
    if (progress.value !== null) return;
    progress.value = 0;
    try {
      const subject = { name: fileName.value, text: work.setup.value?.source.text };
      outcome.value = { ...(await job(warmUp())), ...subject };
    } catch (error) {
      if (isFailure(error, "broken")) cancel(); // It may have run out of memory.
      throw error;
    } finally {
      progress.value = null;
    }
  });
}
