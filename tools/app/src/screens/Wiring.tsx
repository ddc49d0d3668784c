import { useEffect, useRef, useState } from "preact/hooks";
import { engine } from "../engine/engine";
import type { Setup } from "../engine/types";
import { NeedsValid } from "../parts/controls";
import { download } from "../state/files";
import { attempt } from "../state/notice";

export function Wiring({ setup: { source, valid, problems } }: { setup: Setup }) {
  const [html, setHtml] = useState("");
  const frame = useRef<HTMLIFrameElement>(null);
  useEffect(() => {
    setHtml("");
    if (valid) void attempt(async () => setHtml(await engine.call("wiring", { source })));
  }, [source, valid]);
  if (!valid) return <NeedsValid problems={problems} />;
  if (!html) return <p role="status">Drawing your wiring sheet…</p>;
  return (
    <>
      <p>Diagrams, a shopping list, a wire list and meter checks, for A4 or Letter.</p>
      <div class="buttons">
        <button type="button" class="primary" onClick={() => frame.current?.contentWindow?.print()}>
          Print
        </button>
        <button type="button" onClick={() => download("sheet.html", html, "text/html")}>
          Save the sheet
        </button>
      </div>
      <iframe
        ref={frame}
        title="The wiring sheet"
        sandbox="allow-same-origin allow-modals"
        srcdoc={html}
      />
    </>
  );
}
