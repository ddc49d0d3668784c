/** Runs radfan's Python, so that the page never waits for it. */
import { loadPyodide, type PyodideAPI } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import lockFileContents from "pyodide/pyodide-lock.json";
import type { ToPage, ToWorker } from "./messages";
import { unpack } from "./payload";

const BASE = "https://radfan.invalid/"; // Pyodide wants an address. Nothing is sent to it.
const READ_WAIT_MS = 20;

const post = (message: ToPage) => postMessage(message);
const port = { number: 0, arrived: [] as Uint8Array[], wake: () => {} };

const changed = (within_ms?: number) =>
  new Promise<void>((resolve) => {
    port.wake = resolve;
    if (within_ms) setTimeout(resolve, within_ms);
  });

/** As radfan_page/outside.py describes it. */
const outside = {
  cancelled: false,
  tell: (event: string, json: string) => post({ type: "event", event, json }),
  async openPort() {
    port.number = -1;
    post({ type: "open port" });
    while (port.number < 0) await changed();
    return port.number;
  },
  async readPort(number: number) {
    if (number === port.number && !port.arrived.length) await changed(READ_WAIT_MS);
    return port.arrived.shift() ?? (number === port.number ? new Uint8Array() : undefined);
  },
  writePort(number: number, data: Uint8Array) {
    if (number === port.number) post({ type: "write port", data });
    return number === port.number;
  },
};

async function startPython(payload: string): Promise<PyodideAPI> {
  const files = await unpack(payload);
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (url) => new Response(files.get(String(url).slice(BASE.length)), { headers });
  const python = await loadPyodide({
    indexURL: BASE,
    packageBaseUrl: BASE,
    lockFileContents: JSON.stringify({ info: lockFileContents.info, packages: {} }),
    createPyodideModule,
  });
  for (const [name, data] of files) {
    if (name.startsWith("/")) {
      python.FS.mkdirTree(name.slice(0, name.lastIndexOf("/")));
      python.FS.writeFile(name, data, { canOwn: true });
    }
  }
  python.runPython("import sys; sys.path.append('/site')");
  Object.assign(self, { python }); // For `make bench-app`, which watches its memory.
  return python;
}

async function startCalls(payload: string) {
  const python = await startPython(payload);
  const { call } = python.pyimport("radfan_page.calls").Calls(outside);
  const kept = call.copy();
  // Only a real board needs Python to wait for JavaScript.
  return "Suspending" in WebAssembly ? kept.callPromising.bind(kept) : kept;
}

let calls: ReturnType<typeof startCalls>;

self.onmessage = async ({ data: message }: MessageEvent<ToWorker>) => {
  if (message.type === "start") {
    calls = startCalls(message.payload);
  } else if (message.type === "call") {
    const { id, name, content } = message;
    const json = await calls
      .then((call) => call(name, message.json, content))
      .catch((error) => JSON.stringify({ error: String(error), kind: "broken" }));
    post({ type: "answer", id, json });
  } else if (message.type === "cancel") {
    outside.cancelled = message.cancelled;
  } else {
    if (message.type === "port opened")
      Object.assign(port, { number: message.number, arrived: [] });
    else if (message.number !== port.number) return;
    else if (message.type === "port data") port.arrived.push(message.data);
    else port.number = 0;
    port.wake();
  }
};
