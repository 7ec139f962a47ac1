// What the bridge and the engine say to each other. docs/protocol.md describes each field.

export interface Text {
  en: string;
  zh: string;
}

/** What a restarted engine must know of a session. Only the engine reads it. */
export type Memo = Record<string, unknown>;

export interface Notice {
  text: string;
  summary: string;
}

export interface Plan {
  resume?: Notice & { recap: string; compact?: boolean };
  ending?: string;
  log: string;
  memo: Memo;
}

export interface RequestFacts {
  session: string;
  model: string;
  step: number;
  dropsReasoning: boolean;
  lastMessageOnly: boolean;
  goalActive: boolean;
  canCompact: boolean;
}

export interface Part {
  stream: number;
  block: number;
  answer: boolean;
  text: string;
}

export interface Cut {
  stream: number;
  block: number;
  keep: number;
  /** Absent in observe mode. */
  plan?: Plan;
}

export interface Call {
  session: string;
  name: string;
  arguments: string;
  started: number;
}

interface CallOutcome {
  ended: number;
  result: string;
  failed: boolean;
  refused: boolean;
  reminded: boolean;
  concludesTurn: boolean;
}

export interface HostFacts {
  dshVersion?: string;
  profile?: string;
}

export interface Status extends HostFacts {
  state: 'guarding' | 'observing' | 'off' | 'starting' | 'down';
  reason?: Text;
  engineVersion?: string;
  sessionOff?: boolean;
  warnings: Text[];
}

export type BoundaryEvent = 'user-message' | 'turn-end' | 'disposed';

export interface Requests {
  initialize: [HostFacts & { protocol: string; memos: Record<string, Memo> }, { protocol: string; hooks: string[] }];
  status: [{ session?: string }, Status];
  'stream/open': [RequestFacts & { stream: number; rejoined: boolean }, { watch: boolean; plan?: Plan }];
  'stream/text': [{ parts: Part[] }, { cuts?: Cut[] }];
  'stream/stalled': [{ stream: number; atOutputLimit: boolean }, { plan?: Plan }];
  'tool/before': [Call, { refusal?: string }];
  'tool/after': [Call & CallOutcome, { note?: Notice; compact?: boolean }];
  'session/switch': [{ session: string; off: boolean }, object];
}

export interface Notifications {
  'stream/cut': { stream: number; block: number; before: string; after: string };
  'stream/close': { stream: number; answered: boolean; applied: boolean };
  'session/boundary': { session: string; event: BoundaryEvent };
}
