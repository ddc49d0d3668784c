/** What passes between the page and a worker. A port's number changes each time it is opened. */

export type ToWorker =
  | { type: "start"; payload: string }
  | { type: "call"; id: number; name: string; json: string; content?: Uint8Array }
  | { type: "cancel"; cancelled: boolean }
  | { type: "port opened"; number: number }
  | { type: "port data"; number: number; data: Uint8Array }
  | { type: "port gone"; number: number };

export type ToPage =
  | { type: "answer"; id: number; json: string }
  | { type: "event"; event: string; json: string }
  | { type: "open port" }
  | { type: "write port"; data: Uint8Array };
