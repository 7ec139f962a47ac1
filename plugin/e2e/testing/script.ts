// What a scripted model says.

type Words = string | Iterable<string>;

export type Part =
  | { think: Words }
  | { say: Words }
  | { call: string; args: object }
  /** Runs before the next part is sent. */
  | { wait: () => Promise<unknown> }
  /** Breaks the connection. */
  | { drop: true };

export interface Reply {
  parts: Part[];
  /** Milliseconds between bursts of ten 4-character deltas. */
  pace?: number;
  atOutputLimit?: boolean;
}

export interface SeenMessage {
  role: string;
  text: string;
  reasoning?: string;
}

export interface ModelRequest {
  // biome-ignore lint/suspicious/noExplicitAny: the provider's wire format, read freely by tests
  body: any;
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
