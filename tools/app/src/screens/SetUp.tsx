import { useState } from "preact/hooks";
import { engine } from "../engine/engine";
import type { Setup } from "../engine/types";
import { CanSignals } from "../parts/CanSignals";
import { Connections } from "../parts/Connections";
import { Button, Fold, isAbout, Message, Problems, Select } from "../parts/controls";
import { Fields } from "../parts/Fields";
import { Outlook } from "../parts/Outlook";
import type { Editor } from "../state/editor";
import { noticeOf } from "../state/notice";
import { keepTyped, keepUnread, library, unread, work } from "../state/work";

type Props = { setup: Setup; editor: Editor };

export function UsualSettings({ setup: { form, problems }, editor }: Props) {
  return (
    <>
      {form.tables.map(({ key, title, fields }) => {
        const usual = fields.filter((field) => field.usual);
        return (
          usual.length > 0 && (
            <fieldset key={key}>
              <legend>{title}</legend>
              <Fields fields={usual} editor={editor} problems={problems} />
            </fieldset>
          )
        );
      })}
    </>
  );
}

export function OtherSettings({ setup: { form, problems }, editor }: Props) {
  return (
    <>
      {form.tables.map(({ key, title, fields }) => {
        const others = fields.filter((field) => !field.usual);
        const forced = others.some((field) => problems.some((one) => isAbout(one, field.key)));
        return (
          others.length > 0 && (
            <Fold key={key} title={title} forced={forced}>
              <Fields fields={others} editor={editor} problems={problems} />
            </Fold>
          )
        );
      })}
    </>
  );
}

async function takeText(text: string) {
  await work.change(async (source) => {
    try {
      const setup = await engine.call("examine", { source: { ...source, text } });
      keepUnread(null);
      return setup;
    } catch (error) {
      keepUnread({ text, why: noticeOf(error).text });
      return engine.call("examine", { source });
    }
  });
}

function AsText({ setup }: { setup: Setup }) {
  const [typed, setTyped] = useState<string | null>(null);
  const finish = async () => {
    const text = typed ?? unread.value?.text;
    if (text !== undefined) await takeText(text);
    setTyped((now) => (now === typed ? null : now));
  };
  return (
    <>
      <textarea
        aria-label="The file"
        spellcheck={false}
        rows={22}
        value={typed ?? unread.value?.text ?? setup.source.text}
        onInput={({ currentTarget: { value } }) => {
          setTyped(value);
          keepTyped(value);
        }}
        onBlur={() => unread.value || finish()}
      />
      <Button label="Use this text" onClick={finish} />
    </>
  );
}

/** In the form's place, so that no change is made to a file that this is about to replace. */
function Unread({ setup, why }: { setup: Setup; why: string }) {
  return (
    <section class="card">
      <Message tone="error" text={why} />
      <p>Until you mend this text, it cannot be simulated, drawn or installed.</p>
      <AsText setup={setup} />{" "}
      <Button label="Throw this text away" onClick={() => keepUnread(null)} />
    </section>
  );
}

const moveTo = (board: string) =>
  work.change((source) => engine.call("move_to", { source, board }), "board");

export function SetUp({ setup }: { setup: Setup }) {
  if (unread.value) return <Unread setup={setup} why={unread.value.why} />;
  const { form, problems } = setup;
  const places = [...form.tables.flatMap((table) => table.fields), ...form.connections];
  const homeless = problems.filter((problem) => !places.some(({ key }) => isAbout(problem, key)));
  const boards = { [form.board]: form.board_title, ...library.value?.boards };
  return (
    <div class="with-side">
      <div>
        <section class="card">
          <h2>{form.preset_title}</h2>
          <div class="pair">
            <Select label="Board" value={form.board} options={boards} onPick={moveTo} />
            <Select
              label="Units"
              value={form.units}
              options={library.value?.units ?? {}}
              onPick={(units) => work.type("units", units)}
            />
          </div>
          <Problems problems={homeless} />
          <UsualSettings setup={setup} editor={work} />
          <CanSignals setup={setup} />
        </section>
        <Connections key={form.preset_title} setup={setup} />
        <section class="card">
          <h2>All other settings</h2>
          <OtherSettings setup={setup} editor={work} />
          <Fold title="The file, as text">
            <AsText setup={setup} />
          </Fold>
        </section>
        <p class="buttons">
          <a class="button primary" href="#simulate">
            Next: simulate it
          </a>
        </p>
      </div>
      <Outlook key={form.preset_title} setup={setup} />
    </div>
  );
}
