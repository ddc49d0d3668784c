/** The board that is connected, and what it last said. */
import { signal } from "@preact/signals";
import { engine, isFailure, oneAtATime, sleep } from "../engine/engine";
import { SerialLink } from "../engine/serial";
import type { Calls, Dashboard, DemoView, Greeting, Source } from "../engine/types";
import { notice, noticeOf } from "./notice";

const POLL_MS = 400;
const DEMO_FRAME_MS = 100;
export const HISTORY_S = 300;

/** "quiet" has a port, but radfan does not answer on it. "lost" is being looked for. */
export type Link = { demo: boolean; state: "opening" | "quiet" | "running" | "lost" };
export type Sample = { time_s: number; dashboard: Dashboard };

export const link = signal<Link | null>(null);
export const dashboard = signal<Dashboard | null>(null);
export const history = signal<Sample[]>([]);
export const demo = signal<DemoView | null>(null);
/** It goes up whenever the board's own settings may have changed. */
export const generation = signal(0);
/** What the board is being changed by, if anything. */
export const changing = signal("");
/** How far the board's present job has got. */
export const progress = signal<number | null>(null);

engine.onProgress = (share) => {
  progress.value = share;
};

const inTurn = oneAtATime();
let serial: SerialLink | null = null;
let releaseBytes = new Uint8Array();
let session = 0;

function setState(state: Link["state"]) {
  if (link.value && link.value.state !== state) link.value = { ...link.value, state };
  if (state !== "running") dashboard.value = null;
}

export function ask<Name extends keyof Calls>(name: Name, given: Calls[Name][0]) {
  return inTurn(() => engine.call(name, given));
}

/** For a job that restarts the board. */
export async function change<Result>(what: string, job: () => Promise<Result>): Promise<Result> {
  changing.value = what;
  try {
    const result = await job();
    setState("running");
    return result;
  } catch (error) {
    if (isFailure(error, "no board")) setState("lost");
    throw error;
  } finally {
    changing.value = "";
    history.value = [];
    generation.value++;
  }
}

async function poll(mine: number) {
  const state = link.value?.state;
  if (changing.value || (state !== "running" && state !== "lost")) return;
  try {
    if (state === "lost" && !link.value?.demo && !(await ask("open_port", {})).running) {
      if (mine === session) setState("quiet");
      return;
    }
    const now = await ask("dashboard", {});
    if (mine !== session) return;
    if (state === "lost") generation.value++;
    setState("running");
    dashboard.value = now;
    const time_s = performance.now() / 1000;
    const recent = history.value.filter((sample) => sample.time_s > time_s - HISTORY_S);
    history.value = [...recent, { time_s, dashboard: now }];
  } catch (error) {
    if (mine !== session) return;
    const lost = isFailure(error, "no board");
    setState(lost ? "lost" : "quiet");
    if (!lost) notice.value = noticeOf(error);
  }
}

async function repeat(mine: number, every_ms: number, job: () => Promise<void>) {
  while (mine === session) {
    await job();
    await sleep(every_ms);
  }
}

async function begin(isDemo: boolean, open: () => Promise<Greeting>) {
  const mine = ++session;
  link.value = { demo: isDemo, state: "opening" };
  try {
    const greeting = await open();
    if (mine !== session) return;
    releaseBytes = new Uint8Array(greeting.release);
    generation.value++;
    setState(greeting.running ? "running" : "quiet");
  } catch (error) {
    if (mine === session) await disconnect();
    throw error;
  }
  void repeat(mine, POLL_MS, () => poll(mine));
  if (isDemo) {
    void repeat(mine, DEMO_FRAME_MS, async () => {
      const view = await engine.call("demo_view", {});
      if (mine === session) demo.value = view;
    });
  }
}

export async function connect() {
  const chosen = await SerialLink.choose();
  if (!chosen) return;
  if (link.value) await disconnect();
  serial = chosen;
  chosen.attach(() => {
    if (link.value?.state === "quiet" && !changing.value) setState("lost");
  });
  await begin(false, () => ask("open_port", {}));
}

export const lookAgain = () => setState("lost");

export function startDemo(source: Source) {
  return begin(true, () => ask("open_demo", { source }));
}

export async function disconnect() {
  session++;
  if (link.value?.state === "running") await ask("release", {}).catch(() => {});
  await serial?.close();
  await inTurn(async () => {}); // Whatever was waiting for that port has now failed.
  serial = link.value = dashboard.value = demo.value = null;
  history.value = [];
}

/** There is no time to ask Python. If this is lost, the board lets go by itself. */
addEventListener("pagehide", () => {
  if (link.value?.state === "running" && !changing.value) serial?.write(releaseBytes);
});

addEventListener("beforeunload", (event) => {
  if (changing.value) event.preventDefault();
});
