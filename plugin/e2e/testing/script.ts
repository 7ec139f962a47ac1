// What a scripted model says.

import type { Route } from './routes.ts';

export type Words = string | Iterable<string>;

export type Part =
  | { think: Words }
  | { say: Words }
  | { call: string; args: object }
  /** Arguments as raw JSON text, streamed like any other words. */
  | { call: string; raw: Words }
  /** Runs before the next part is sent. */
  | { wait: () => Promise<unknown> }
  /** Sends nothing until dsh hangs up, or for a minute. So `aborted` tells whether the parts before it were enough to cut. */
  | { silent: true }
  /** Ends a chat completion with an error, as Ollama does. */
  | { error: string }
  /** Breaks the connection. */
  | { drop: true };

export interface Reply {
  parts: Part[];
  /** Milliseconds between bursts of ten deltas. */
  pace?: number;
  /** The length of a delta. The default is 4. */
  deltaLength?: number;
  /** The provider's own finish reason, such as `repetition`. */
  finish?: string;
  atOutputLimit?: boolean;
  /** Answers with this status and message instead. */
  refusal?: [number, string];
}

export interface SeenMessage {
  role: string;
  text: string;
  reasoning?: string;
  /** The ids of an assistant's calls, and of the call that a tool's message answers. */
  calls?: string[];
  resultOf?: string;
}

export interface ModelRequest {
  // biome-ignore lint/suspicious/noExplicitAny: the provider's wire format, read freely by tests
  body: any;
  route: Route;
  /** Whether thinking is on. */
  thinks: boolean;
  /** One entry per message; on the Messages protocol, one per block of a user message. */
  messages: SeenMessage[];
  /** The whole conversation as one string. */
  transcript: string;
  /** Resolves to true if dsh hung up before the reply ended. */
  aborted: Promise<boolean>;
  sentCharacters: number;
}

/** A list is played in order, and its last reply repeats. */
export type Script = Reply[] | ((request: ModelRequest, index: number) => Reply);

export const THOUGHT =
  'The build fails in the parser, so the next step is to print the marker and read what it says.\n\n';
export const THOUGHT_ZH = '构建在解析器这一步失败了，所以下一步应该先把标记打印出来，看看它到底说了些什么内容。\n\n';

/** Stops at 100,000 characters, so that a guard that fails to cut fails the test and does not hang it. */
export function* forever(opening: string, loop: string): Iterable<string> {
  yield opening;
  for (let sent = 0; sent < 100_000; sent += loop.length) yield loop;
}

export const sing = (opening = THOUGHT, loop = 'Let me go.\n\nLet me run.\n\n'): Reply => ({
  parts: [{ think: { [Symbol.iterator]: () => forever(opening, loop)[Symbol.iterator]() } }],
});
export const singInChinese = (): Reply => sing(THOUGHT_ZH, '好。\n\n做。\n\n');
/** One filler, then more sound thought than may pass unjudged, so that timing cannot decide whether it is cut. */
export const tic = (text: string): Reply => ({
  parts: [
    { think: `${THOUGHT}Let me go.\n\n` },
    {
      think: 'Then again the lexer may be at fault, as its tests were skipped last week and nobody has looked since. ',
    },
    { think: 'It would also explain why only files with Windows line ends are affected, while all the others pass. ' },
    { think: 'A quick look at the last commit that touched either folder should tell the two theories apart.' },
    { say: text },
  ],
});
export const answer = (text: string): Reply => ({ parts: [{ think: 'That settles it.' }, { say: text }] });
export const call = (name: string, args: object): Reply => ({ parts: [{ call: name, args }] });
export const bash = (command: string, description = 'Run a command'): Reply =>
  call(process.platform === 'win32' ? 'pwsh' : 'bash', { command, description });
export const write = (file_path: string, content: string): Reply => call('write', { file_path, content });
/** A write whose content goes round for 12,000 characters. */
export const runawayWrite = (name: string): Reply => ({
  parts: [
    {
      call: 'write',
      raw: `{"file_path":"${name}","content":"# Notes\\n${'The cache is cleared at noon. '.repeat(400)}`,
    },
    { silent: true },
  ],
  deltaLength: 100,
});
export const times = <T>(count: number, make: (n: number) => T): T[] =>
  Array.from({ length: count }, (_, n) => make(n));
