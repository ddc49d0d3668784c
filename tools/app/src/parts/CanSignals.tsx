/** Takes inputs from a known ECU, or from the user's DBC file. */
import { useState } from "preact/hooks";
import { engine } from "../engine/engine";
import type { Setup, Titles } from "../engine/types";
import { bytesOf } from "../state/files";
import { notice } from "../state/notice";
import { library, work } from "../state/work";
import { Button, FileButton, Fold, Select } from "./controls";

type Dbc = { file: File; signals: Titles };

const MOST_LISTED = 300;

function FromDbc({ setup: { form }, dbc }: { setup: Setup; dbc: Dbc }) {
  const keyed = [...form.tables, ...form.connections].filter(({ key }) =>
    /^(can_)?inputs\.(?!ignition$)/.test(key),
  );
  const inputs = Object.fromEntries(keyed.map(({ key, title }) => [key.split(".")[1], title]));
  const [key, setKey] = useState(
    "coolant_c" in inputs ? "coolant_c" : (Object.keys(inputs)[0] ?? ""),
  );
  const [find, setFind] = useState("");
  const [picked, setPicked] = useState("");
  const [unit, setUnit] = useState("");
  const found = Object.keys(dbc.signals)
    .filter((name) => name.toLowerCase().includes(find.trim().toLowerCase()))
    .slice(0, MOST_LISTED);
  const signal = found.includes(picked) ? picked : found[0];
  const take = async () => {
    let said: string[] = [];
    await work.change(async (source) => {
      const given = { source, name: dbc.file.name, key, signal: signal ?? "", unit };
      const { setup, warnings } = await engine.call("with_signal", given, await bytesOf(dbc.file));
      said = warnings;
      return setup;
    }, `can_inputs.${key}`);
    said.push(...(notice.value?.tone === "warning" ? [notice.value.text] : []));
    if (said.length) notice.value = { tone: "warning", text: said.join("\n") };
  };
  const text = (label: string, value: string, set: (text: string) => void, placeholder: string) => (
    <label class="labelled">
      <span>{label}</span>
      <input
        type="text"
        value={value}
        placeholder={placeholder}
        onInput={(event) => set(event.currentTarget.value)}
      />
    </label>
  );
  const signals = Object.fromEntries(
    found.map((name) => [name, `${name} ${dbc.signals[name]}`.trim()]),
  );
  return (
    <>
      <div class="pair">
        <Select label="Input" value={key} options={inputs} onPick={setKey} />
        {text(`Find in ${dbc.file.name}`, find, setFind, "Part of a name")}
        <Select label="Signal" value={signal ?? ""} options={signals} onPick={setPicked} />
        {text("Unit", unit, setUnit, "The file's own")}
      </div>
      <div class="buttons">
        <Button label="Use this signal" disabled={!signal} onClick={take} />
      </div>
    </>
  );
}

export function CanSignals({ setup }: { setup: Setup }) {
  const [dbc, setDbc] = useState<Dbc | null>(null);
  const open = async ([file]: File[]) => {
    if (!file) return;
    const signals = await engine.call("dbc_signals", { name: file.name }, await bytesOf(file));
    setDbc({ file, signals });
  };
  return (
    <Fold title="Readings from an ECU, over CAN">
      <p>The board then needs a CAN module.</p>
      <Select
        label="ECU"
        value={setup.form.ecu}
        options={{ "": "None", ...library.value?.ecus }}
        onPick={(ecu) => {
          const other = work.lastWired.get("inputs.coolant_c") ?? setup.source;
          void work.change((source) => engine.call("with_ecu", { source, ecu, other }), "can.ecu");
        }}
      />
      <div class="buttons">
        <FileButton label="Open a DBC file" onFiles={open} />
      </div>
      {dbc && <FromDbc key={dbc.file.name} setup={setup} dbc={dbc} />}
    </Fold>
  );
}
