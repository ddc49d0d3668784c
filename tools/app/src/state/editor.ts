/** A set-up that is being edited. Each change is made to the result of the one before. */
import { signal } from "@preact/signals";
import { engine, oneAtATime } from "../engine/engine";
import type { Setup, Source } from "../engine/types";
import { indirectChanges } from "./indirect";
import { attempt, notice } from "./notice";

export class Editor {
  readonly setup = signal<Setup | null>(null);
  /** Whatever replaces the set-up waits here, or a change could be made to a stale one. */
  readonly inTurn = oneAtATime();
  /** By key: the set-up as it last had that wired, so that its sensor and resistors can return. */
  readonly lastWired = new Map<string, Source>();
  private lastSpell: unknown;

  /** `onChange` is told what was replaced, unless that was only half typed. */
  constructor(
    private readonly toUndo: string,
    private readonly onChange = (_replaced?: Source) => {},
  ) {}

  /** Changes with the same `spell` are one spell of typing, and are undone together. */
  change(edit: (source: Source) => Promise<Setup>, touched?: string, spell: unknown = {}) {
    return attempt(() =>
      this.inTurn(async () => {
        const before = this.setup.value;
        if (!before) return;
        const after = await edit(before.source);
        this.setup.value = after;
        if (after.source.text === before.source.text) return;
        this.onChange(spell === this.lastSpell ? undefined : before.source);
        this.lastSpell = spell;
        for (const { key, wired } of before.form.connections) {
          if (wired) this.lastWired.set(key, before.source);
        }
        const others = touched ? indirectChanges(before.form, after.form, touched) : [];
        const text = [`That changed these too. ${this.toUndo}`, ...others].join("\n");
        if (others.length) notice.value = { tone: "warning", text };
      }),
    );
  }

  /** Once every change so far has been made. */
  settled() {
    return this.inTurn(async () => this.setup.value);
  }

  type(key: string, typed: string, spell?: unknown) {
    return this.change((source) => engine.call("type_into", { source, key, typed }), key, spell);
  }
}
