import { useEffect, useRef, useState } from "preact/hooks";
import { engine } from "../engine/engine";
import type { Setup } from "../engine/types";
import { Button, NeedsValid } from "../parts/controls";
import { download } from "../state/files";
import { attempt } from "../state/notice";

/** It is part of this page, with styles of its own, since a frame would print as one page. */
function Sheet({ html }: { html: string }) {
  const place = useRef<HTMLElement>(null);
  useEffect(() => {
    const sheet = new DOMParser().parseFromString(html, "text/html");
    const root = place.current?.shadowRoot ?? place.current?.attachShadow({ mode: "open" });
    root?.replaceChildren(...sheet.head.querySelectorAll("style"), sheet.body);
  }, [html]);
  return <section ref={place} class="sheet printed" aria-label="The wiring sheet" />;
}

export function Wiring({ setup: { source, valid, problems } }: { setup: Setup }) {
  const [html, setHtml] = useState("");
  useEffect(() => {
    setHtml("");
    if (valid) void attempt(async () => setHtml(await engine.call("wiring", { source })));
  }, [source, valid]);
  if (!valid) return <NeedsValid problems={problems} />;
  if (!html) return <p role="status">Drawing your wiring sheet…</p>;
  return (
    <>
      <p>For A4 or Letter. On a narrow screen, slide a diagram sideways to see all of it.</p>
      <div class="buttons">
        <Button label="Print" primary onClick={() => print()} />
        <Button label="Save the sheet" onClick={() => download("sheet.html", html, "text/html")} />
      </div>
      <Sheet html={html} />
    </>
  );
}
