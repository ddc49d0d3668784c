/** The page's end of a worker. */
import type { ToPage, ToWorker } from "./messages";
import type { Calls, Kept } from "./types";

export type FailureKind = "user" | "no board" | "blank" | "foreign main" | "cancelled" | "broken";

export class Failure extends Error {
  constructor(
    message: string,
    readonly kind: FailureKind = "user",
  ) {
    super(message);
  }
}

export const isFailure = (error: unknown, kind: FailureKind) =>
  error instanceof Failure && error.kind === kind;

const inPage = (id: string) => document.getElementById(id)?.textContent ?? "";

// From a file on disk, a module worker can come only from a data: address.
const BOOTSTRAP = "data:text/javascript,onmessage=(event)=>(0,eval)(event.data)";

export class Engine {
  onProgress = (_share: number) => {};
  onKept = (_kept: Kept) => {};
  onPort = (_message: ToPage) => {};
  private readonly worker = new Worker(BOOTSTRAP, { type: "module" });
  private readonly waiting = new Map<number, (json: string) => void>();
  private lastId = 0;

  constructor() {
    this.worker.onmessage = ({ data }: MessageEvent<ToPage>) => this.receive(data);
    this.worker.onerror = ({ message }) => this.stop(message ?? "The worker failed.", "broken");
    this.worker.postMessage(inPage("worker"));
    this.send({ type: "start", payload: inPage("payload") });
  }

  private receive(message: ToPage) {
    if (message.type === "answer") {
      this.waiting.get(message.id)?.(message.json);
      this.waiting.delete(message.id);
    } else if (message.type === "event") {
      (message.event === "kept" ? this.onKept : this.onProgress)(JSON.parse(message.json));
    } else {
      this.onPort(message);
    }
  }

  send(message: ToWorker) {
    this.worker.postMessage(message);
  }

  async call<Name extends keyof Calls>(
    name: Name,
    given: Calls[Name][0],
    content?: Uint8Array,
  ): Promise<Calls[Name][1]> {
    const id = ++this.lastId;
    const answer = new Promise<string>((resolve) => this.waiting.set(id, resolve));
    this.send({ type: "call", id, name, json: JSON.stringify(given), content });
    const { result, error, kind } = JSON.parse(await answer);
    if (kind) throw new Failure(error, kind);
    return result;
  }

  /** For good. Whatever it was doing fails. */
  stop(error = "", kind: FailureKind = "cancelled") {
    this.worker.terminate();
    for (const answer of this.waiting.values()) answer(JSON.stringify({ error, kind }));
  }
}

/** For everything but long runs, which have a worker of their own. */
export const engine = new Engine();

/** Gives a function that runs each job after those before it. */
export function oneAtATime() {
  let last: Promise<unknown> = Promise.resolve();
  return <Result>(job: () => Promise<Result>): Promise<Result> => {
    const result = last.then(job);
    last = result.catch(() => {});
    return result;
  };
}

export const sleep = (duration_ms: number) =>
  new Promise((resolve) => setTimeout(resolve, duration_ms));
