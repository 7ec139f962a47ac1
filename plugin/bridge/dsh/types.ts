// The parts of dsh that the bridge touches. Importing dsh's own types would make it a peer dependency.

import type { PiAiModel } from '../shared/thinking.ts';

export interface Content {
  type: string;
  text?: string;
  /** Before log format 4, a tool's result is nested in a block of a user message. */
  content?: readonly Content[];
  id?: string;
  name?: string;
  arguments?: string;
}

export interface BlockState {
  type: string;
  thinkingSignature?: string;
}

/** What an adapter needs to send a reply back as it came: one entry for each block. `guessed` is our own mark. */
export interface ReplayState {
  response?: {
    kind?: string;
    api?: string;
    provider?: string;
    model?: string;
    guessed?: boolean;
    [more: string]: unknown;
  };
  blocks?: readonly BlockState[];
}

export interface Message {
  id: string;
  role: string;
  content: readonly Content[];
  source: { kind: string; plugin?: string; form?: string; summary?: string; replayState?: ReplayState };
}

export interface Session {
  id: string;
  header: { version: number; origin?: string; parentSession?: string; cwd?: string };
  surface: { nodes: readonly number[] };
}

export interface Agent {
  session: Session;
  status: string;
  inbox: { nextTurn: readonly Message[]; nextStep: readonly Message[] };
  steer(message: Message): void;
}

export interface SessionEvent {
  type: string;
  seq: number;
  data: Partial<Message> & { turn?: number; step?: number; title?: string; reason?: { kind: string } };
}

export interface StreamOptions {
  provider: string;
  model: string;
  messages: readonly Message[];
  tools?: readonly { name: string }[];
  reasoningEffort?: string;
  maxTokens?: number;
  sessionId?: string;
  purpose?: string;
  signal?: AbortSignal;
}

export type Delta =
  | { type: 'reasoning-delta' | 'text-delta'; index: number; text: string }
  | { type: 'tool-call-delta'; index: number; id: string; name?: string; argumentsDelta: string };

export interface BlockEnd {
  type: 'block-end';
  index: number;
  block: Content;
}

export interface Finish {
  type: 'finish';
  reason: { kind: string; failure?: { message: string; code: string } };
  replayState?: ReplayState;
}

/** Later hosts may send more types; those pass untouched. */
export type Chunk =
  Delta | Finish | { type: 'block-start'; index: number; blockType: string } | BlockEnd | { type: 'usage' };

export interface ToolExecution {
  callId: string;
  name: string;
  arguments: unknown;
  agent?: Agent;
  parent?: unknown;
  signal?: AbortSignal;
}

export interface ToolResult {
  content: readonly Content[];
  isError: boolean;
  concludesTurn?: boolean;
}

export interface ToolGate {
  kind: string;
  reason?: string;
}

export interface ToolDecision {
  additionalContexts?: Message[];
}

export interface Command {
  name: string;
  description: string;
  input: { hint: string };
  handler(invocation: { agent: Agent; rawInput: string }): Promise<{ kind: 'success' | 'error'; text: string }>;
}

export type RpcResult =
  { ok: true; value: unknown } | { ok: false; error: { code: string; message: string; details: object } };

export interface Compaction {
  compactRegion(firstSeq: number, lastSeq: number, agent: Agent, signal: AbortSignal): Promise<unknown>;
}

export interface PreStep {
  agent: Agent;
  /** What the step is about to read. */
  messages: readonly Message[];
  signal: AbortSignal;
}

export type StepDecision = { kind: 'reject' } | { kind: 'enter'; messages: readonly Message[] };

export interface Llm {
  listProviders(): { id: string }[];
  listModels(provider: string): Promise<{ id: string; name: string }[]>;
  listConfigurableProviders(): { provider: string; settingsNs: string; settingsPath: string[] }[];
  resolveModelInfo(
    provider: string,
    model: string,
    signal?: AbortSignal,
  ): Promise<{ name: string; reasoning?: { efforts: { id: string }[]; defaultEffort?: string } }>;
  // These two are private in dsh, so either may be gone.
  adapterStream?(options: StreamOptions, ...prepared: unknown[]): AsyncIterable<Chunk>;
  adapters?: Map<
    string,
    { adapter: { current?(): { models?: { getModel?(provider: string, id: string): PiAiModel } } } }
  >;
}

export interface Services {
  agentDefaultModel: { currentSelection(): { provider: string; model: string } };
  agentPresets: { serviceFor(agent: Agent, name: 'compaction'): Compaction | undefined };
  agents: { get(id: string): Agent | undefined; list(): Agent[] };
  commands: { register(command: Command): unknown };
  compaction: Compaction;
  connection: {
    fetch?: {
      register(route: {
        path: string;
        methods: string[];
        requestBody: 'buffered';
        fetch(request: Request): Promise<Response>;
      }): unknown;
    };
    rpc: {
      handle(
        channel: string,
        handler: (endpoint: string, payload: unknown) => Promise<RpcResult>,
        options: { authority: 'loopback' },
      ): unknown;
    };
  };
  dshHomePath: () => string;
  goals: {
    get(agent: Agent): { id: string; revision: number; phase: string; activation: string } | undefined;
    pause(agent: Agent, goal: { id: string; revision: number }): unknown;
  };
  headlessStartup: object;
  jobs: { list(caller: Agent | string): { status: string; owner?: string; ownerSession?: string }[] };
  launchEnvironment: {
    get(name: string): { source: string } | undefined;
    getFrom(name: string, sources: string[]): { value: string } | undefined;
  };
  llm: Llm;
  profileContext: { name: string; installAnchor: string };
  sessionTitle: { get(session: Session): { title: string } | undefined };
}

interface Events {
  'llm/stream': (options: StreamOptions, next: () => AsyncIterable<Chunk>) => AsyncIterable<Chunk>;
  'agent/pre-step': (step: PreStep, next: () => Promise<StepDecision>) => Promise<StepDecision>;
  'agent/turn-stopping': (turn: { agent: Agent; signal: AbortSignal }) => void;
  'agent/disposed': (event: { agent: Agent }) => void;
  'session/event': (session: Session, event: SessionEvent) => void;
  'session/disposed': (session: Session) => void;
  'tools/pre-execute': (exec: ToolExecution, next: () => Promise<ToolGate>) => Promise<ToolGate>;
  'tools/post-execute': (
    exec: ToolExecution,
    result: ToolResult,
    next: () => Promise<ToolDecision>,
  ) => Promise<ToolDecision>;
}

export interface Context {
  baseUrl?: string;
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined;
  inject<Name extends keyof Services>(names: Name[], use: (ctx: Context & Pick<Services, Name>) => void): unknown;
  on<Name extends keyof Events>(
    name: Name,
    listener: Events[Name],
    options?: { global?: boolean; prepend?: boolean },
  ): unknown;
  effect(setUp: () => () => unknown): unknown;
}
