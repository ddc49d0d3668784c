/** A form's fields, each with its own problems beside it. */
import { useEffect, useRef, useState } from "preact/hooks";
import type { Field, Problem } from "../engine/types";
import type { Editor } from "../state/editor";
import { isAbout, Problems, picked } from "./controls";

const PAUSE_MS = 150;

type InputProps = { field: Field; editor: Editor; common: Record<string, unknown> };

/** It is checked at each pause in the typing, and tidied only once the user has left it. */
function TextInput({ field, editor, common }: InputProps) {
  const [typed, setTyped] = useState<string | null>(null);
  const pause = useRef(0);
  const latest = useRef(0);
  const spell = useRef({});
  useEffect(() => () => clearTimeout(pause.current), []);
  const finish = async (text: string) => {
    clearTimeout(pause.current);
    const mine = latest.current;
    const ended = spell.current;
    spell.current = {};
    if (typed !== null) await editor.type(field.key, text, ended);
    if (mine === latest.current) setTyped(null);
  };
  return (
    <input
      {...common}
      type="text"
      autocomplete="off"
      spellcheck={false}
      value={typed ?? field.value}
      placeholder={field.default}
      onInput={({ currentTarget: { value } }) => {
        latest.current++;
        setTyped(value);
        clearTimeout(pause.current);
        const check = () => editor.type(field.key, value, spell.current);
        if (value) pause.current = window.setTimeout(check, PAUSE_MS);
      }}
      onBlur={(event) => finish(event.currentTarget.value)}
      onKeyDown={(event) => event.key === "Enter" && finish(event.currentTarget.value)}
    />
  );
}

function Input(props: InputProps) {
  const { field, editor, common } = props;
  if (!field.is_switch && !Object.keys(field.choices).length) return <TextInput {...props} />;
  const choices = field.is_switch ? { true: "Yes", false: "No" } : field.choices;
  const others = { ...(field.default ? {} : { "": "None" }), [field.value]: field.value || "None" };
  return (
    <select
      {...common}
      value={field.value}
      onChange={(event) => editor.type(field.key, picked(event.currentTarget, field.value))}
    >
      {Object.entries({ ...others, ...choices }).map(([value, title]) => (
        <option key={value} value={value}>
          {title}
        </option>
      ))}
    </select>
  );
}

function origin({ origin, value, default: usual, is_switch }: Field): string {
  const shown = is_switch ? (usual === "true" ? "Yes" : "No") : usual;
  if (!usual) return "";
  if (origin === "factory") {
    return value === usual ? "The factory's figure." : `Changed: the factory's figure is ${shown}.`;
  }
  const whose = origin === "ours" ? "radfan's own" : "an unconfirmed";
  return value === usual ? `This is ${whose} figure.` : `Changed from ${shown}, ${whose} figure.`;
}

type Props = { fields: Field[]; editor: Editor; problems: Problem[] };

export function Fields({ fields, editor, problems }: Props) {
  return (
    <>
      {fields.map((field) => {
        const own = problems.filter((problem) => isAbout(problem, field.key));
        const common = {
          id: field.key,
          "aria-describedby": `${field.key}-about`,
          "aria-invalid": own.some((problem) => !problem.warning),
        };
        return (
          <div class="field" key={field.key}>
            <label for={field.key} title={`In the file: ${field.key}`}>
              {field.meaning}
            </label>
            <Input field={field} editor={editor} common={common} />
            <div class="about" id={`${field.key}-about`}>
              <small>
                <span class={field.origin}>{origin(field)}</span>{" "}
                {field.limits && `From ${field.limits[0]} to ${field.limits[1]}.`}
              </small>
              <Problems problems={own} under={field.key} />
            </div>
          </div>
        );
      })}
    </>
  );
}
