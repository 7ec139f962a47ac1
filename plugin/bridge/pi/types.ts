// The parts of pi's extension API that the bridge uses. pi's own types would bring in all of pi.

import type { PiAiModel } from '../shared/thinking.ts';

export interface Content {
  type: string;
  text?: string;
  thinking?: string;
  thinkingSignature?: string;
  textSignature?: string;
  /** Google's signature on a call. */
  thoughtSignature?: string;
  id?: string;
  name?: string;
  namespace?: string;
  arguments?: unknown;
}

export interface Message {
  role: string;
  content?: string | Content[];
  timestamp: number;
  customType?: string;
  details?: { id?: string; summary?: string };
  toolCallId?: string;
  isError?: boolean;
  provider?: string;
  model?: string;
  stopReason?: string;
}

export interface Assistant extends Message {
  content: Content[];
  api: string;
  /** The model that answered, where that is not the one that was asked for. */
  responseModel?: string;
  responseId?: string;
  errorMessage?: string;
  usage: unknown;
}

export interface Model extends PiAiModel {
  id: string;
  name?: string;
  provider: string;
}

/** `partial` is the provider's own message, which may have run ahead of the event. */
export interface BlockEvent {
  type: 'start' | `${'thinking' | 'text' | 'toolcall'}_${'start' | 'delta' | 'end'}`;
  contentIndex: number;
  delta?: string;
  partial: Assistant;
}
export type LastEvent =
  { type: 'done'; reason: string; message: Assistant } | { type: 'error'; reason: string; error: Assistant };
export type StreamEvent = BlockEvent | LastEvent;

export interface StreamOptions {
  sessionId?: string;
  signal?: AbortSignal;
  reasoning?: string;
}
export type StreamFunction = (
  model: Model,
  context: { messages: readonly Message[] },
  options?: StreamOptions,
) => AsyncIterable<StreamEvent>;

export interface Context {
  mode: 'tui' | 'rpc' | 'json' | 'print';
  hasUI: boolean;
  cwd: string;
  model?: Model;
  /** The user's Stop. */
  signal?: AbortSignal;
  ui: { notify(text: string, level: 'info' | 'warning'): void };
  sessionManager: { getSessionId(): string; getSessionName(): string | undefined };
  modelRegistry: {
    getAvailable(): Model[];
    getProvider(id: string): { streamSimple: StreamFunction } | undefined;
    streamSimple: StreamFunction;
  };
  hasPendingMessages(): boolean;
}

/** `parentToolCallId` marks a call that a program made, and not the model. */
interface ToolEvent {
  toolCallId: string;
  toolName: string;
  parentToolCallId?: string;
}

export interface Events {
  session_start: unknown;
  session_shutdown: unknown;
  input: { streamingBehavior?: string };
  context: { messages: Message[] };
  message_end: { message: Message };
  agent_settled: { aborted?: boolean };
  tool_execution_start: ToolEvent & { args: unknown };
  tool_call: ToolEvent;
  tool_execution_end: ToolEvent & { result: { content?: Content[]; terminate?: boolean }; isError: boolean };
}

export interface Theme {
  fg(colour: string, text: string): string;
}

export interface Pi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], ctx: Context) => unknown): void;
  getActiveTools(): string[];
  sendMessage(message: Partial<Message> & { display: boolean }, options: { triggerTurn: boolean }): void;
  registerCommand(name: string, command: { description: string; handler(input: string, ctx: Context): unknown }): void;
  registerMessageRenderer(
    customType: string,
    render: (message: Message, view: { expanded: boolean; outputPad?: number }, theme: Theme) => unknown,
  ): void;
}
