/** A set-up that is being edited. Each change is made to the result of the one before. */
import { signal } from "@preact/signals";
import { engine, oneAtATime } from "../engine/engine";
import type { Setup, Source } from "../engine/types";
import { attempt } from "./notice";

export class Editor {
  readonly setup = signal<Setup | null>(null);
  private readonly inTurn = oneAtATime();

  constructor(private readonly onChange = (_before: Source) => {}) {}

  change(edit: (source: Source) => Promise<Setup>) {
    return attempt(() =>
      this.inTurn(async () => {
        const before = this.setup.value?.source;
        if (!before) return;
        const after = await edit(before);
        this.setup.value = after;
        if (after.source.text !== before.text) this.onChange(before);
      }),
    );
  }

  /** Once every change so far has been made. */
  settled() {
    return this.inTurn(async () => this.setup.value);
  }

  type(key: string, typed: string) {
    return this.change((source) => engine.call("type_into", { source, key, typed }));
  }
}
