/** What radfan_page's functions take and give. The names are Python's. */
import type { Data, Layout } from "plotly.js";

export type Source = { text: string; board_text: string | null };
export type Question = { text: string; answers: Record<string, Question | string> };
export type Titles = Record<string, string>;
export type Problem = { key: string; message: string; warning: boolean };
export type Difference = { key: string; old: string; new: string };

export type Field = {
  key: string;
  meaning: string;
  value: string;
  default: string;
  origin: "factory" | "ours" | "unconfirmed";
  limits: [string, string] | null;
  choices: Titles;
  is_switch: boolean;
  usual: boolean;
};
export type Table = { key: string; title: string; fields: Field[] };
export type Connection = Table & {
  wired: boolean;
  required: boolean;
  pin: number | null;
  pins: number[];
};
export type BoardLeg = { label: string; gpio: number | null };
export type Form = {
  preset_title: string;
  board: string;
  board_title: string;
  units: string;
  tables: Table[];
  connections: Connection[];
  legs: [BoardLeg[], BoardLeg[]];
  ads_legs: BoardLeg[];
  legs_in_order: boolean;
  used_by: Record<number, string[]>;
};
export type Point = [number, number];
export type FanResponse = {
  across: string;
  speeds: string[];
  fans: { fan: string; rising: Point[]; falling: Point[] }[];
};
export type Setup = {
  source: Source;
  form: Form;
  valid: boolean;
  problems: Problem[];
  explanation: Record<string, string[]>;
  response: FanResponse | null;
  micropython_steps: string[];
};

export type Chart = { data: Data[]; layout: Partial<Layout> };
export type Run = {
  figures: Titles;
  timeline: string[];
  notes: string[];
  chart: Chart;
  trace: string;
};
export type Comparison = Record<string, [string, string]>;

export type Gauge = {
  name: string;
  title: string;
  text: string;
  value: number | null;
  unit: string;
  span: Point | null;
};
export type FanView = { name: string; speed: string; share: number; reason: string };
export type Fault = { code: string; title: string; check: string };
export type Dashboard = {
  title: string;
  gauges: Gauge[];
  fans: FanView[];
  speeds: string[];
  faults: Fault[];
  overridden: boolean;
  is_tester: boolean;
  notes: string[];
};
export type StoredFault = Fault & { count: number; active: boolean };
export type Kept = { source: Source; changes: Difference[] };
export type Greeting = { running: boolean; release: number[] };

export type Step = { title: string; verdict: string; remedy: string };
export type Prompt = { prompt: string; choices: string };
export type TestEvent = Prompt | { wait: { seconds: number } } | { step: Step } | null;
export type TestResult = { verdict: string; steps: Step[] };

export type FanVerdict = {
  headline: string;
  remarks: string[];
  headings: string[];
  rows: string[][];
  chart: Chart | null;
  text: string;
};
export type Trend = { name: string; title: string; state: string; words: string; check: string };
export type Drives = {
  trends: Trend[];
  headings: string[];
  rows: string[][];
  notes: string[];
  chart: Chart | null;
};

export type DemoControl = {
  gauge: Gauge;
  damage: string | null;
  damages: string[];
  follows: boolean;
};
export type DemoView = {
  key: string;
  keys: string[];
  controls: DemoControl[];
  fans: FanView[];
  outputs: Record<string, boolean>;
  loose_fans: string[];
  loose_fan: string;
  seasons: string[];
};

export type Catalogue = { boards: Titles; presets: Titles; ecus: Titles };

type None = Record<string, never>;
type Scenario = { source: Source; scenario: string; duration: string };

/** By name: the arguments, and the result. */
export type Calls = {
  start: [None, { questions: Question; catalogue: Catalogue; read_coolant: string[] }];
  scenarios: [{ units: string }, Titles];
  examine: [{ source: Source; name?: string }, Setup];
  read: [{ names: string[]; texts: string[] }, { name: string; setup: Setup }];
  init: [{ preset: string; board?: string; units?: string; ecu?: string }, Setup];
  with_ecu: [{ source: Source; ecu: string }, Setup];
  dbc_signals: [{ name: string }, Titles];
  with_signal: [
    { source: Source; name: string; key: string; signal: string; unit: string },
    { setup: Setup; warnings: string[] },
  ];
  type_into: [{ source: Source; key: string; typed: string }, Setup];
  connect: [{ source: Source; key: string }, Setup];
  move_to: [{ source: Source; board: string }, Setup];
  decode: [{ name: string }, { text: string }];
  differences: [{ source: Source; other: Source }, Difference[]];
  wiring: [{ source: Source }, { html: string }];
  simulate: [Scenario, Run];
  compare: [Scenario & { other: Source }, Comparison];
  replay: [
    { source: Source; name: string; columns: Titles; units: Titles; log_bytes: number },
    Run,
  ];
  open_port: [None, Greeting];
  open_demo: [{ source: Source }, Greeting];
  dashboard: [None, Dashboard];
  configuration: [None, Source];
  configure: [{ source: Source }, string[]];
  faults: [None, { faults: StoredFault[] }];
  clear_faults: [None, null];
  install: [{ source: Source; replace_main: boolean }, string[]];
  update: [None, string[]];
  hold: [{ fan: string; speed: string }, null];
  keep_alive: [None, null];
  release: [None, null];
  begin_test: [None, null];
  next_in_test: [{ answer: string | null }, TestEvent];
  test_result: [None, TestResult | null];
  begin_fan_test: [{ good: string | null; name: string }, null];
  fan_test_result: [None, FanVerdict | null];
  check_fan_result: [{ text: string; name: string }, null];
  with_fan: [{ source: Source; text: string; fan: string }, { text: string }];
  history: [None, Drives];
  drive: [{ number: number }, Run];
  demo_fan: [{ words: string }, null];
  demo_season: [{ trouble: string }, null];
  demo_view: [None, DemoView];
  demo_key: [{ position: string }, null];
  demo_set: [{ name: string; value: number }, null];
  demo_damage: [{ name: string; how: string | null }, null];
};
