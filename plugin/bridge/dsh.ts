// The parts of dsh that the bridge touches. Importing dsh's own types would make it a peer dependency.

export interface Message {
  id: string;
  role: 'user';
  content: { type: 'text'; text: string }[];
  source: { kind: string; plugin?: string; form?: string; summary?: string };
}

export interface Session {
  id: string;
  header: { version: number; origin?: string };
}

export interface Agent {
  session: Session;
  inbox: { nextTurn: readonly Message[] };
  steer(message: Message): void;
}

export interface SessionEvent {
  type: string;
  data: { step?: number; source?: { kind: string } };
}

export interface StreamOptions {
  provider: string;
  model: string;
  sessionId?: string;
  purpose?: string;
  signal?: AbortSignal;
}

export interface Delta {
  type: 'reasoning-delta' | 'text-delta';
  index: number;
  text: string;
}

export interface Finish {
  type: 'finish';
  reason: { kind: string };
}

/** Later hosts may send more types; those pass untouched. */
export type Chunk =
  | Delta
  | Finish
  | { type: 'block-start'; index: number; blockType: string }
  | { type: 'block-end'; index: number; block: { type: string; text?: string } }
  | { type: 'tool-call-delta'; index: number }
  | { type: 'usage' };

export interface ToolExecution {
  name: string;
  arguments: unknown;
  agent?: Agent;
  parent?: unknown;
  signal?: AbortSignal;
}

export interface ToolResult {
  content: { type: string; text?: string }[];
  isError: boolean;
  value?: { exitCode?: unknown } | null;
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
  compactIfNeeded(agent: Agent, trigger: 'context-overflow', signal: AbortSignal): Promise<unknown>;
}

interface Services {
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
  llm: { listConfigurableProviders(): { provider: string; settingsNs: string; settingsPath: string[] }[] };
  profileContext: { name: string; installAnchor: string };
}

interface Events {
  'llm/stream': (options: StreamOptions, next: () => AsyncIterable<Chunk>) => AsyncIterable<Chunk>;
  'agent/pre-step': (step: { agent: Agent; signal: AbortSignal }, next: () => Promise<unknown>) => Promise<unknown>;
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
