/** Small pieces that every screen uses. */
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Difference, Problem, Titles } from "../engine/types";
import type { Notice } from "../state/notice";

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

export function Problems({ problems, named }: { problems: Problem[]; named?: boolean }) {
  return (
    <>
      {problems.map(({ key, message, warning }) => (
        <Message
          key={key + message}
          tone={warning ? "warning" : "error"}
          text={named && key ? `${key}: ${message}` : sentence(message)}
        />
      ))}
    </>
  );
}

type FileProps = { label: string; multiple?: boolean; onFiles: (files: File[]) => void };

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
          if (files.length) onFiles(files);
        }}
      />
    </>
  );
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
      <select value={value} onChange={(event) => onPick(event.currentTarget.value)}>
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

export function Changes({ changes }: { changes: Difference[] }) {
  const rows = changes.map((change) => [change.key, change.old, change.new]);
  return <Grid headings={["Setting", "On the board", "New"]} rows={rows} />;
}

export function NeedsValid({ problems }: { problems: Problem[] }) {
  return (
    <>
      <p>
        Your set-up has a problem. <a href="#setup">Put it right</a> first.
      </p>
      <Problems problems={problems.filter((problem) => !problem.warning)} named />
    </>
  );
}

type SideProps = { title: string; children: ComponentChildren };

/** It stays in view: beside the screen, or below it on a phone, where it can be folded away. */
export function SidePanel({ title, children }: SideProps) {
  return (
    <aside class="side card" aria-label={title}>
      <details open>
        <summary>
          <h2>{title}</h2>
        </summary>
        {children}
      </details>
    </aside>
  );
}
