/** The guided test, and fans that are held at a speed. */
import { signal } from "@preact/signals";
import { sleep } from "../engine/engine";
import type { Calls, FanVerdict, Prompt, Step, TestResult } from "../engine/types";
import { ask, changing, dashboard, link } from "./board";
import { notice, noticeOf } from "./notice";
import { latest, remember } from "./stored";

const RENEW_MS = 700;

export type Report = TestResult & { title: string; date: string; demo: boolean };

type Activity = "test" | "fan test" | "hold";

export const active = signal<Activity | null>(null);
export const prompt = signal<Prompt | null>(null);
export const steps = signal<Step[]>([]);
export const report = signal<Report | null>(null);
export const fanReport = signal<(FanVerdict & { date: string; demo: boolean; job: string }) | null>(
  null,
);
export const job = signal("");

let run = 0; // Stop changes it, which ends whatever was going on.
let answered = (_answer: string | null) => {};
let subject = { title: "", demo: false };

export function answer(choice: string | null) {
  prompt.value = null;
  answered(choice);
}

export async function stop(why = "") {
  const was = active.value;
  run++;
  active.value = null;
  answer(null);
  if (why && was) notice.value = { tone: "warning", text: why };
  if (link.value?.state === "running") await ask("release", {}).catch(() => {});
  const date = new Date().toLocaleString();
  if (was === "test") {
    const result = await ask("test_result", {});
    report.value = result && { ...result, ...subject, date };
  } else if (was === "fan test") {
    const name = subject.demo ? "demo fan log" : "fan log";
    const tested = new Date().toLocaleString("sv").slice(0, -3); // Such as 2026-12-31 09:05.
    const given = { job: job.value, log: latest<string>(name) ?? "", tested };
    const result = await ask("fan_test_result", given);
    fanReport.value = result && { ...result, ...subject, date, job: job.value.trim() };
    if (result) {
      remember(name, result.log);
      job.value = "";
    }
  }
}

/** Runs a job, and renews the board's overrides until Stop. Any failure is a Stop too. */
async function keepingAlive(kind: Activity, work: (going: () => boolean) => Promise<void>) {
  const mine = ++run;
  const going = () => mine === run;
  const renew = async () => {
    while (going()) {
      await ask("keep_alive", {});
      await sleep(RENEW_MS);
    }
  };
  active.value = kind;
  notice.value = null;
  try {
    await Promise.all([work(going), renew()]);
  } catch (error) {
    if (going()) await stop(noticeOf(error).text);
  }
}

export function hold(fan: string, speed: string) {
  return keepingAlive("hold", async () => void (await ask("hold", { fan, speed })));
}

export function runTest(polarity = false) {
  report.value = null;
  return runScript("test", () => ask("begin_test", { polarity }), polarity);
}

export function runFanTest(good: { name: string; text: string } | null) {
  fanReport.value = null;
  const given = { good: good?.text ?? null, name: good?.name ?? "" };
  return runScript("fan test", () => ask("begin_fan_test", given));
}

function runScript(kind: Activity, begin: () => Promise<unknown>, polarity = false) {
  steps.value = [];
  const only = polarity ? "Only the fans' signal was tested. " : "";
  subject = { title: only + (dashboard.value?.title ?? ""), demo: link.value?.demo ?? false };
  return keepingAlive(kind, async (going) => {
    await begin();
    let reply: string | null = null;
    while (going()) {
      const event: Calls["next_in_test"][1] = await ask("next_in_test", { answer: reply });
      reply = null;
      if (!going()) return;
      if (!event) await stop();
      else if ("verdict" in event) steps.value = [...steps.value, event];
      else if ("seconds" in event) await sleep(1000 * event.seconds);
      else {
        prompt.value = event;
        reply = await new Promise<string | null>((resolve) => {
          answered = resolve;
        });
      }
    }
  });
}

document.addEventListener("visibilitychange", () => {
  if (document.hidden && active.value) void stop("The test stopped, because this tab was hidden.");
});

// A result is of one board, with one set-up and one fan.
changing.subscribe((what) => {
  if (what) report.value = fanReport.value = null;
});

link.subscribe((now) => {
  if (now?.state === "opening") report.value = fanReport.value = null;
  if (now?.state !== "running" && active.value) {
    void stop(now ? "The test was stopped, because the board stopped answering." : "");
  }
});
