// What the page asks of the engine; the other side is configform/page*.go. The bridge itself answers `status`.

export interface Text {
  en: string;
  zh: string;
}

export type Value = string | number | boolean | string[];
export type Values = Record<string, Value>;
export type Faults = Record<string, Text>;

export interface FieldSchema {
  type: 'string' | 'integer' | 'boolean' | 'array';
  default: Value;
  enum?: string[];
  minimum?: number;
  maximum?: number;
  'x-form': {
    label: Text;
    help: Text;
    group?: string;
    widget?: 'phrases' | 'multiline';
    placeholder?: Text;
    options?: Record<string, Text>;
  };
}

export interface Schema {
  properties: Record<string, FieldSchema>;
  'x-groups': { id: string; label: Text }[];
}

export interface Status {
  state: 'guarding' | 'observing' | 'off' | 'starting' | 'down';
  reason?: Text;
  engineVersion?: string;
  dshVersion?: string;
  warnings: Text[];
}

export interface ImportNote {
  from: string;
  keys: string[];
  skipped?: Faults;
}

export interface Excerpt {
  before?: string;
  after?: string;
}

export interface HistoryEntry extends Excerpt {
  id: string;
  time: string;
  kind: string;
  session?: string;
  model?: string;
  rule?: string;
  reason: Text;
  phrase?: string;
  listed?: boolean;
  outcome?: string;
}

export interface Day {
  date: string;
  cuts: number;
  recovered: number;
  failed: number;
}

/** `problem` says why something could not be done. */
export interface Result {
  problem?: Text;
}

export interface Activity extends Result {
  counts: Record<string, number>;
  since?: string;
  days: Day[];
  history: HistoryEntry[];
}

export interface Saved {
  values: Values;
  broken: boolean;
}

export interface Trial extends Result {
  errors?: Faults;
  cut?: Excerpt & { rule: string; reason: Text; at: number; keep: number };
}

type Nothing = Record<string, never>;

export interface Methods {
  status(params: Nothing): Status;
  form(params: Nothing): { schema: Schema; imported?: ImportNote };
  values(params: Nothing): Saved;
  validate(params: { values: Values }): { values: Values; errors: Faults };
  save(params: {
    values: Values;
    base: Values;
    replaceBroken: boolean;
  }): Saved & Result & { saved: boolean; errors: Faults; conflicts: string[] };
  removePhrase(params: { phrase: string }): Result;
  dismissImport(params: Nothing): Result;
  try(params: { values: Values; text: string }): Trial;
  activity(params: Nothing): Activity;
  session(params: { session: string }): { count: number; summary: string };
  resetCounter(params: Nothing): Result;
  clearHistory(params: Nothing): Result;
}

export type Ask = <Method extends keyof Methods>(
  method: Method,
  params: Parameters<Methods[Method]>[0],
) => Promise<ReturnType<Methods[Method]>>;
