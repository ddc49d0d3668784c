/** Takes inputs from a known ECU, or from the user's DBC file. */
import { useState } from "preact/hooks";
import { engine } from "../engine/engine";
import type { Setup, Titles } from "../engine/types";
import { bytesOf } from "../state/files";
import { attempt, notice } from "../state/notice";
import { library, work } from "../state/work";
import { FileButton, Fold, Select } from "./controls";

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
    });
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
        <button type="button" disabled={!signal} onClick={take}>
          Use this signal
        </button>
      </div>
    </>
  );
}

export function CanSignals({ setup }: { setup: Setup }) {
  const [dbc, setDbc] = useState<Dbc | null>(null);
  const fields = setup.form.tables.flatMap((table) => table.fields);
  const ecu = fields.find(({ key }) => key === "can.ecu")?.value ?? "";
  const open = ([file]: File[]) =>
    attempt(async () => {
      if (!file) return;
      setDbc({
        file,
        signals: await engine.call("dbc_signals", { name: file.name }, await bytesOf(file)),
      });
    });
  return (
    <Fold title="Readings from an ECU, over CAN">
      <p>
        The board then needs an MCP2515 module. After you change ECU, see below what is still wired.
      </p>
      <Select
        label="ECU"
        value={ecu}
        options={{ ...(!ecu && { "": "None" }), ...library.value?.ecus }}
        onPick={(name) => work.change((source) => engine.call("with_ecu", { source, ecu: name }))}
      />
      <div class="buttons">
        <FileButton label="Open a DBC file" onFiles={open} />
      </div>
      {dbc && <FromDbc key={dbc.file.name} setup={setup} dbc={dbc} />}
    </Fold>
  );
}
