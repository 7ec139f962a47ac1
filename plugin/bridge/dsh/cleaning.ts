// Sends a session's history without its loops and our spent notices. dsh's log is not touched.

import { MAX_REQUEST_UNITS, safeEnd } from '../engine/batcher.ts';
import type { Connection } from '../engine/connection.ts';
import type { OldBlock } from '../wire.ts';
import { isBlank, isOurs, PLACEHOLDER } from './messages.ts';
import type { Content, Message } from './types.ts';

const BLOCKS_PER_REQUEST = 2000;
/** On chat completions pi-ai keeps the name of the reasoning's field where a signature would be. */
const FIELD_NAME = /^reasoning(_content|_text)?$/;
/** DeepSeek puts the reply's id there, which vouches for no text. */
const REPLY_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** Edits are made only when the engine asks, and are the same in every request until then, so that the cache holds. */
export class Cleaning {
  /** By message id: what is sent in its place, or null for one that has no loop. */
  readonly #judged = new Map<string, Message | null>();
  readonly #spent = new Set<string>();
  #trimmed = false;

  async findLoops(connection: Connection, session: string, messages: readonly Message[]): Promise<void> {
    const fresh = messages.filter((m) => m.role === 'assistant' && !this.#judged.has(m.id) && !isSigned(m));
    const pieces = new Map(fresh.flatMap(({ content }) => content).map((block) => [block, piecesOf(block)]));
    const withoutLoops = new Map<OldBlock | undefined, string>();
    for (const blocks of batches([...pieces.values()].flat())) {
      const { texts } = await connection.request('history/clean', { session, blocks });
      for (const [position, text] of Object.entries(texts)) withoutLoops.set(blocks[Number(position)], text);
    }
    for (const message of fresh) {
      const content = message.content.map((block) => {
        const own = pieces.get(block) ?? [];
        if (!own.some((piece) => withoutLoops.has(piece))) return block;
        const text = own.map((piece) => withoutLoops.get(piece) ?? piece.text).join('');
        return { ...block, text: isBlank(text) ? PLACEHOLDER : text };
      });
      const edited = content.some((block, n) => block !== message.content[n]);
      this.#judged.set(message.id, edited ? { ...message, content } : null);
      this.#trimmed ||= edited;
    }
  }

  /** A notice is spent once the model has replied to it. */
  dropNotices(messages: readonly Message[]): void {
    const lastReply = messages.findLastIndex(({ role }) => role === 'assistant');
    for (const message of messages.slice(0, Math.max(lastReply, 0))) if (isOurs(message)) this.#spent.add(message.id);
  }

  /** Returns the same array if there is nothing to change. */
  applyTo(messages: readonly Message[]): readonly Message[] {
    if (!this.#trimmed && this.#spent.size === 0) return messages;
    const latestFirst: Message[] = [];
    for (let n = messages.length - 1; n >= 0; n--) {
      const message = this.#edited(messages[n] as Message);
      const [before, after] = [messages[n - 1], latestFirst.at(-1)];
      const hasRecap = message.content.length > 1;
      if (!this.#spent.has(message.id) || !before || !after) latestFirst.push(message);
      else if (before.role !== 'assistant' || after.role !== 'assistant') {
        if (hasRecap) latestFirst.push(message);
      } else {
        // Two replies in a row are refused by some providers, so they become one.
        const joined = join(this.#edited(before), after, hasRecap);
        if (!joined) latestFirst.push(message);
        else {
          latestFirst[latestFirst.length - 1] = joined;
          n--;
        }
      }
    }
    return latestFirst.reverse();
  }

  #edited(message: Message): Message {
    return this.#judged.get(message.id) ?? message;
  }
}

function isSigned({ source }: Message): boolean {
  const vouches = (key: string, value: unknown): boolean =>
    (key === 'redacted' || /signature$/i.test(key)) &&
    Boolean(value) &&
    !(key === 'thinkingSignature' ? FIELD_NAME : REPLY_ID).test(String(value));
  const blocks = source.replayState?.blocks ?? [];
  return blocks.some((block) => Object.entries(block).some(([key, value]) => vouches(key, value)));
}

/**
 * Moves the words of a stopped reply into the next one, or returns undefined if any would be lost or a signature broken.
 * Where reasoning needed a recap, it travels only in a reply that came with reasoning of its own.
 */
function join(stopped: Message, next: Message, neededRecap: boolean): Message | undefined {
  const { replayState } = next.source;
  const isWords = ({ type }: Content): boolean => type === 'reasoning' || type === 'text';
  const stateOf = (type: string): Record<string, unknown> | undefined =>
    replayState?.blocks?.find((block) => block.type === type);
  if (isSigned(stopped) || isSigned(next) || !stopped.content.every(isWords)) return undefined;

  const both = [...stopped.content, ...next.content];
  const words = ['reasoning', 'text'].flatMap((type) => {
    const texts = both.filter((block) => block.type === type).map((block) => block.text ?? '');
    const said = texts.filter((text, n) => !isBlank(text) && !texts.slice(n + 1).some((later) => later.includes(text)));
    const needed = said.length > 0 || next.content.some((block) => block.type === type);
    return needed ? [{ type, text: said.join('\n\n') || PLACEHOLDER }] : [];
  });
  const throughPiAi =
    neededRecap || [stopped, next].some(({ source }) => source.replayState?.response?.kind === 'pi-ai');
  if (throughPiAi && words[0]?.type === 'reasoning' && !stateOf('reasoning')) return undefined;

  const content = [...words, ...next.content.filter((block) => !isWords(block))];
  if (!replayState?.blocks) return { ...next, content };
  const blocks = [
    ...words.map(({ type }) => stateOf(type) ?? { type }),
    ...replayState.blocks.filter(({ type }) => type !== 'reasoning' && type !== 'text'),
  ];
  return { ...next, content, source: { ...next.source, replayState: { ...replayState, blocks } } };
}

function piecesOf({ type, text = '' }: Content): OldBlock[] {
  if (type !== 'reasoning' && type !== 'text') return [];
  const pieces: OldBlock[] = [];
  for (let rest = text; rest; ) {
    const end = rest.length > MAX_REQUEST_UNITS ? safeEnd(rest) : rest.length;
    pieces.push({ where: type === 'text' ? 'answer' : 'reasoning', text: rest.slice(0, end) });
    rest = rest.slice(end);
  }
  return pieces;
}

function* batches(pieces: OldBlock[]): Iterable<OldBlock[]> {
  let batch: OldBlock[] = [];
  let units = 0;
  for (const piece of pieces) {
    if (units + piece.text.length > MAX_REQUEST_UNITS || batch.length === BLOCKS_PER_REQUEST) {
      yield batch;
      [batch, units] = [[], 0];
    }
    batch.push(piece);
    units += piece.text.length;
  }
  if (batch.length > 0) yield batch;
}
