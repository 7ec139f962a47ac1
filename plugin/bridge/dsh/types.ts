// The parts of dsh that the bridge touches. Importing dsh's own types would make it a peer dependency.

export interface Content {
  type: string;
  text?: string;
  /** Before log format 4, a tool's result is nested in a block of a user message. */
  content?: readonly Content[];
  id?: string;
  name?: string;
  arguments?: string;
}

/** What an adapter needs to send a reply back as it came: one entry for each block. */
export interface ReplayState {
  response?: { kind?: string; api?: string };
  blocks?: readonly Record<string, unknown>[];
}

export interface Message {
  id: string;
  role: string;
  content: readonly Content[];
  source: { kind: string; plugin?: string; form?: string; summary?: string; replayState?: ReplayState };
}

export interface Session {
  id: string;
  header: { version: number; origin?: string; parentSession?: string };
  surface: { nodes: readonly number[] };
}

export interface Agent {
  session: Session;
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

export interface Services {
  agentPresets: { serviceFor(agent: Agent, name: 'compaction'): Compaction | undefined };
  agents: { get(id: string): Agent | undefined };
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
  launchEnvironment: {
    get(name: string): { source: string } | undefined;
    getFrom(name: string, sources: string[]): { value: string } | undefined;
  };
  llm: {
    listProviders(): { id: string }[];
    listConfigurableProviders(): { provider: string; settingsNs: string; settingsPath: string[] }[];
    resolveModelInfo(provider: string, model: string): Promise<{ reasoning?: { efforts: { id: string }[] } }>;
    stream(options: StreamOptions): AsyncIterable<Chunk>;
  };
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
