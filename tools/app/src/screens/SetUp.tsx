import { useState } from "preact/hooks";
import { engine } from "../engine/engine";
import type { Setup } from "../engine/types";
import { CanSignals } from "../parts/CanSignals";
import { Connections } from "../parts/Connections";
import { Fold, Message, Problems, Select } from "../parts/controls";
import { Fields, isAbout } from "../parts/Fields";
import { Outlook } from "../parts/Outlook";
import type { Editor } from "../state/editor";
import { notice, noticeOf } from "../state/notice";
import { keepUnread, library, unread, work } from "../state/work";
import { UNITS } from "./Choose";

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
    if (typed !== null) await takeText(typed);
    setTyped((now) => (now === typed ? null : now));
  };
  return (
    <>
      <textarea
        aria-label="The file"
        spellcheck={false}
        rows={22}
        value={typed ?? unread.value?.text ?? setup.source.text}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onBlur={finish}
      />
      <button type="button" onClick={finish}>
        Use this text
      </button>
    </>
  );
}

/** In the form's place, so that no change is made to a file that this is about to replace. */
function Unread({ setup, why }: { setup: Setup; why: string }) {
  return (
    <section class="card">
      <Message tone="error" text={why} />
      <p>Until you mend this text, the other screens use the set-up as it was before.</p>
      <AsText setup={setup} />{" "}
      <button type="button" onClick={() => keepUnread(null)}>
        Throw this text away
      </button>
    </section>
  );
}

async function moveTo(board: string) {
  const before = await work.settled();
  await work.change((source) => engine.call("move_to", { source, board }));
  const pinBefore = (key: string) => before?.form.connections.find((one) => one.key === key)?.pin;
  const moved = work.setup.value?.form.connections.filter(({ key, pin }) => pin !== pinBefore(key));
  if (moved?.length) {
    const list = moved.map(({ title, pin }) => `${title}: GPIO ${pin}.`).join("\n");
    notice.value = { tone: "warning", text: `This board needs other pins.\n${list}` };
  }
}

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
              options={UNITS}
              onPick={(units) => work.type("units", units)}
            />
          </div>
          <Problems problems={homeless} named />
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
