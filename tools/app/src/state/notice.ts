/** The one message at the top of the page. */
import { signal } from "@preact/signals";
import { Failure } from "../engine/engine";

export type Notice = { tone: "good" | "error" | "warning"; text: string; details?: string };

export const notice = signal<Notice | null>(null);

export function noticeOf(error: unknown): Notice {
  if (error instanceof Failure && error.kind !== "broken") {
    return { tone: "error", text: error.message };
  }
  const text = "That failed, and it is radfan's fault. Your set-up is unchanged.";
  return { tone: "error", text, details: String(error) };
}

/** Does what the user asked for, and says why if it cannot. */
export async function attempt(job: () => Promise<unknown>) {
  notice.value = null;
  try {
    await job();
  } catch (error) {
    if (!(error instanceof Failure && error.kind === "cancelled")) notice.value = noticeOf(error);
  }
}
