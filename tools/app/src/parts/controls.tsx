/** Small pieces that every screen uses. */
import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Difference, Problem, Titles } from "../engine/types";
import { attempt, type Notice } from "../state/notice";
import { work } from "../state/work";

// So that colour is never the only signal.
const TONES = { good: "✓ Done.", warning: "! Warning.", error: "✕ Problem." };

export const sentence = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export function Message(props: Notice & { id?: string; onClose?: () => void }) {
  const { tone, text, details, id, onClose } = props;
  return (
    <div class={`message ${tone}`} id={id} role={tone === "error" ? "alert" : "status"}>
      <div>
        <strong>{TONES[tone]}</strong> {text}
        {details && (
          <details>
            <summary>Details, for a bug report</summary>
            <pre>{details}</pre>
          </details>
        )}
      </div>
      {onClose && (
        <button type="button" onClick={onClose}>
          Close
        </button>
      )}
    </div>
  );
}

const isUnder = (key = "", table: string) => `${key}.`.startsWith(`${table}.`);

/** A problem shows on every row that it speaks of, since any of them may have just been changed. */
export const isAbout = (problem: Problem, key: string) =>
  problem.keys.some((one) => isUnder(one, key));

/** One that is not about the row that it is `under` names its own. */
export function Problems({ problems, under }: { problems: Problem[]; under?: string }) {
  return (
    <>
      {problems.map(({ keys, place, message, warning }) => (
        <Message
          key={place + message}
          tone={warning ? "warning" : "error"}
          text={
            place && !(under && isUnder(keys[0], under))
              ? `${place}: ${message}`
              : sentence(message)
          }
        />
      ))}
    </>
  );
}

type FileProps = {
  label: string;
  multiple?: boolean;
  onFiles: (files: File[]) => Promise<unknown>;
};

type ButtonProps = { label: string; primary?: boolean; disabled?: boolean; onClick: () => void };

export function Button({ label, primary, disabled, onClick }: ButtonProps) {
  return (
    <button
      type="button"
      class={primary ? "primary" : ""}
      disabled={disabled}
      onClick={() => onClick()}
    >
      {label}
    </button>
  );
}

type TypedProps = { label: string; placeholder?: string; text: Signal<string> };

export function Typed({ label, placeholder, text }: TypedProps) {
  return (
    <label class="labelled">
      <span>{label}</span>
      <input
        type="text"
        placeholder={placeholder}
        value={text.value}
        onInput={(event) => {
          text.value = event.currentTarget.value;
        }}
      />
    </label>
  );
}

export function FileButton({ label, multiple, onFiles }: FileProps) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        {label}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple={multiple}
        onChange={({ currentTarget }) => {
          const files = [...(currentTarget.files ?? [])];
          currentTarget.value = ""; // So that the same file can be chosen again.
          if (files.length) void attempt(() => onFiles(files));
        }}
      />
    </>
  );
}

/** A list shows its new value only once that has been taken, since a pick can be refused. */
export function picked(list: HTMLSelectElement, present: string) {
  const pick = list.value;
  list.value = present;
  return pick;
}

type SelectProps = {
  label: string;
  value: string;
  options: Titles;
  onPick: (value: string) => void;
};

export function Select({ label, value, options, onPick }: SelectProps) {
  return (
    <label class="labelled">
      <span>{label}</span>
      <select value={value} onChange={(event) => onPick(picked(event.currentTarget, value))}>
        {Object.entries(options).map(([key, title]) => (
          <option key={key} value={key}>
            {title}
          </option>
        ))}
      </select>
    </label>
  );
}

type FoldProps = { title: string; forced?: boolean; children: ComponentChildren };

/** What is inside is made only once it is opened. `forced` opens it, and it then stays open. */
export function Fold({ title, forced, children }: FoldProps) {
  const [open, setOpen] = useState(false);
  return (
    <details open={open || forced} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {(open || forced) && children}
    </details>
  );
}

export function Lines({ lines }: { lines: string[] }) {
  return (
    <ul>
      {lines.map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}

export function Grid({ headings, rows }: { headings: string[]; rows: string[][] }) {
  return (
    <table>
      <thead>
        <tr>
          {headings.map((heading) => (
            <th key={heading}>{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.join()}>
            {row.map((cell, column) => (
              <td key={headings[column]}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

type ChangesProps = { changes: Difference[]; headings?: string[] };

export function Changes({ changes, headings = ["Setting", "On the board", "New"] }: ChangesProps) {
  const { tables = [], connections = [] } = work.setup.value?.form ?? {};
  const named = (key: string) => {
    const owner = [...connections, ...tables].find((one) => isUnder(key, one.key));
    const rest = key.slice(owner?.key.length).replaceAll(".", ": ").replaceAll("_", " ");
    return sentence(`${owner?.title ?? ""}${rest}`);
  };
  return (
    <Grid headings={headings} rows={changes.map((one) => [named(one.key), one.old, one.new])} />
  );
}

export function NeedsValid({ problems }: { problems: Problem[] }) {
  return (
    <>
      <p>
        Your set-up has a problem. <a href="#setup">Put it right</a> first.
      </p>
      <Problems problems={problems.filter((problem) => !problem.warning)} />
    </>
  );
}

export function UnreadText() {
  return (
    <p>
      The text that you typed for your set-up cannot be used as it is.{" "}
      <a href="#setup">Put it right</a> first.
    </p>
  );
}

type SideProps = { title: string; pinned?: boolean; children: ComponentChildren };

/** It stays in view beside the screen. On a phone it is below, and stays in view only if `pinned`. */
export function SidePanel({ title, pinned, children }: SideProps) {
  return (
    <aside class={pinned ? "side card pinned" : "side card"} aria-label={title}>
      <details open>
        <summary>
          <h2>{title}</h2>
        </summary>
        {children}
      </details>
    </aside>
  );
}
