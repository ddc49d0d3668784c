/** The inputs and outputs, with the picture of the board that their pins are chosen on. */
import { useEffect, useRef, useState } from "preact/hooks";
import { engine } from "../engine/engine";
import type { BoardLeg, Connection, Form, Setup } from "../engine/types";
import { work } from "../state/work";
import { Button, Fold, isAbout, Problems } from "./controls";
import { Fields } from "./Fields";

const shortName = (key: string) => key.slice(key.indexOf(".") + 1);

type PictureProps = { form: Form; choosing?: Connection; onPick?: (gpio: number) => void };

function BoardPicture({ form, choosing, onPick }: PictureProps) {
  const title = (key: string) =>
    form.connections.find((one) => one.key === key)?.title.split(/[:(]/)[0] ?? shortName(key);
  const leg = ({ label, gpio }: BoardLeg) => {
    const users = (gpio !== null && form.used_by[gpio]?.map(title)) || [];
    const content = (
      <>
        <b>{users.join(", ")}</b>
        <span>{label}</span>
      </>
    );
    const kind = users.length ? "leg used" : "leg";
    if (!choosing) return <div class={kind}>{content}</div>;
    return (
      <button
        type="button"
        class={kind}
        disabled={gpio === null || !choosing.pins.includes(gpio)}
        aria-pressed={gpio !== null && gpio === choosing.pin}
        onClick={() => gpio !== null && onPick?.(gpio)}
      >
        {content}
      </button>
    );
  };
  return (
    <figure class="board">
      <figcaption>
        {form.board_title}.{" "}
        {form.legs_in_order
          ? "From above, with the USB socket at the top."
          : "This is not their order on the board."}
      </figcaption>
      <div>{form.legs[0].map(leg)}</div>
      <div>{form.legs[1].map(leg)}</div>
      {form.ads_legs.some(
        ({ gpio }) => gpio && (choosing?.pins.includes(gpio) || form.used_by[gpio]),
      ) && <div>{form.ads_legs.map(leg)}</div>}
    </figure>
  );
}

function PinDialog(props: { form: Form; choosing: Connection; onClose: () => void }) {
  const { form, choosing, onClose } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  const pick = (gpio: number) => {
    void work.type(`${choosing.key}.pin`, String(gpio));
    dialog.current?.close();
  };
  return (
    <dialog ref={dialog} onClose={onClose} aria-labelledby="pin-title">
      <div class="bar">
        <h2 id="pin-title">Choose a pin: {choosing.title}</h2>
        <Button label="Cancel" onClick={() => dialog.current?.close()} />
      </div>
      <BoardPicture form={form} choosing={choosing} onPick={pick} />
    </dialog>
  );
}

function Row(props: { setup: Setup; connection: Connection; onChoose: () => void }) {
  const { setup, connection, onChoose } = props;
  const { key, title, wired, required, pin, fields } = connection;
  const own = setup.problems.filter((problem) => isAbout(problem, key));
  const inFields = own.filter((problem) => fields.some((field) => isAbout(problem, field.key)));
  const rest = fields.filter((field) => !field.usual);
  const place = [...setup.form.legs.flat(), ...setup.form.ads_legs].find(
    (leg) => pin !== null && leg.gpio === pin,
  );
  const toggle = () => {
    if (wired) return work.type(key, "");
    const other = work.lastWired.get(key) ?? setup.source;
    return work.change((source) => engine.call("connect", { source, key, other }), key);
  };
  return (
    <div class="connection">
      <div class="bar">
        <label>
          <input
            type="checkbox"
            id={key}
            checked={wired}
            disabled={wired && required}
            onClick={(event) => {
              event.preventDefault(); // It is ticked once the file has changed.
              void toggle();
            }}
          />{" "}
          {title}
        </label>
        {wired && (
          <button
            type="button"
            onClick={onChoose}
            aria-label={`Pin for ${shortName(key)}: ${place?.label ?? "none"}`}
          >
            {place?.label ?? "Choose a pin"}
          </button>
        )}
      </div>
      <Problems problems={own.filter((problem) => !inFields.includes(problem))} under={key} />
      <Fields fields={fields.filter((field) => field.usual)} editor={work} problems={own} />
      {rest.length > 0 && (
        <Fold
          title="More"
          forced={rest.some((field) => own.some((one) => isAbout(one, field.key)))}
        >
          <Fields fields={rest} editor={work} problems={own} />
        </Fold>
      )}
    </div>
  );
}

export function Connections({ setup }: { setup: Setup }) {
  const { form } = setup;
  const [choosing, setChoosing] = useState("");
  // A row stays where it was, so that it does not jump away from the finger that ticked it.
  const listed = useRef(new Set<string>());
  const [showAll, setShowAll] = useState(false);
  for (const { key, wired, required } of form.connections) {
    if (wired || required) listed.current.add(key);
  }
  const shown = form.connections.filter(({ key }) => showAll || listed.current.has(key));
  const chosen = form.connections.find(({ key }) => key === choosing);
  return (
    <section class="card">
      <h2>What is wired, and where</h2>
      <p>Untick what you will not wire. Press a pin's name to move it.</p>
      {shown.map((connection) => (
        <Row
          key={connection.key}
          setup={setup}
          connection={connection}
          onChoose={() => setChoosing(connection.key)}
        />
      ))}
      <button type="button" aria-expanded={showAll} onClick={() => setShowAll(!showAll)}>
        {showAll ? "Hide the extras" : "Show the extras that you can add"}
      </button>
      <Fold title="A picture of the board">
        <BoardPicture form={form} />
      </Fold>
      {chosen && <PinDialog form={form} choosing={chosen} onClose={() => setChoosing("")} />}
    </section>
  );
}
