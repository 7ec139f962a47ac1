// Sends a session's history without its loops and our spent notices. The agent's log is not touched.

import { MAX_REQUEST_UNITS, safeEnd } from '../engine/batcher.ts';
import type { OldBlock, Opened } from '../wire.ts';
import type { GuardedSession } from './session.ts';
import { isBlank, PLACEHOLDER } from './texts.ts';

/** The engine answers in order, so other sessions' streams get their turn between these. */
const BATCH = { units: 32 << 10, blocks: 2000 };

export interface CleaningShape<Message> {
  idOf(message: Message): string;
  isReply(message: Message): boolean;
  isOurs(message: Message): boolean;
  /** Our notice carries the reasoning of the reply before it. */
  hasRecap(notice: Message): boolean;
  /** One entry for each block of a reply: undefined for a call, and for anything that a signature covers. */
  wordsOf(reply: Message): (OldBlock | undefined)[];
  /** A copy in which each block that has an entry has that text. */
  withWords(reply: Message, texts: (string | undefined)[]): Message;
  /** Makes one reply of two, or returns undefined if words would be lost or a signature broken. */
  join(stopped: Message, next: Message, neededRecap: boolean): Message | undefined;
}

/** Edits are made only when the engine asks, and are the same in every request until then, so that the cache holds. */
export class Cleaning<Message> {
  readonly #session: GuardedSession;
  readonly #shape: CleaningShape<Message>;
  /** By message id: the new texts of its blocks. */
  readonly #judged = new Map<string, (string | undefined)[]>();
  readonly #spent = new Set<string>();
  #inForce = false;

  constructor(session: GuardedSession, shape: CleaningShape<Message>) {
    this.#session = session;
    this.#shape = shape;
  }

  /** Cleans further if `opened` asks. With no word from the engine, the edits so far stay in force. */
  async update(messages: readonly Message[], opened: Opened | undefined, stop?: AbortSignal): Promise<void> {
    if (opened) this.#inForce = opened.sendCleaned === true;
    if (!opened?.cleanLoops && !opened?.cleanNotices) return;
    const { length } = this.applyTo(messages);
    if (opened.cleanNotices) this.#dropNotices(messages);
    const trimmed = opened.cleanLoops && (await this.#findLoops(messages, stop));
    if (!trimmed && this.applyTo(messages).length === length) this.#session.noEffect();
  }

  /** For when the provider has refused the cleaned history. */
  forget(): void {
    this.#judged.clear();
    this.#spent.clear();
  }

  /** Returns the same array if there is nothing to change. */
  applyTo(messages: readonly Message[]): readonly Message[] {
    if (!this.#inForce || this.#judged.size + this.#spent.size === 0) return messages;
    const { idOf, isReply, hasRecap, join } = this.#shape;
    const latestFirst: Message[] = [];
    for (let n = messages.length - 1; n >= 0; n--) {
      const message = this.#edited(messages[n] as Message);
      const [before, after] = [messages[n - 1], latestFirst.at(-1)];
      if (!this.#spent.has(idOf(message)) || !before || !after) latestFirst.push(message);
      else if (!isReply(before) || !isReply(after)) {
        if (hasRecap(message)) latestFirst.push(message);
      } else {
        // Two replies in a row are refused by some providers, so they become one.
        const joined = join(this.#edited(before), after, hasRecap(message));
        if (!joined) latestFirst.push(message);
        else {
          latestFirst[latestFirst.length - 1] = joined;
          n--;
        }
      }
    }
    const cleaned = latestFirst.reverse();
    return cleaned.every((message, n) => message === messages[n]) ? messages : cleaned;
  }

  #edited(message: Message): Message {
    const texts = this.#judged.get(this.#shape.idOf(message));
    return texts?.some(Boolean) ? this.#shape.withWords(message, texts) : message;
  }

  /** A notice is spent once the model has replied to it. */
  #dropNotices(messages: readonly Message[]): void {
    const { idOf, isReply, isOurs } = this.#shape;
    const answered = messages.slice(0, Math.max(messages.findLastIndex(isReply), 0));
    for (const message of answered) if (isOurs(message)) this.#spent.add(idOf(message));
  }

  /** The request waits for all of it: edits that came late would cost the cache twice. Returns whether any were made. */
  async #findLoops(messages: readonly Message[], stop?: AbortSignal): Promise<boolean> {
    const { idOf, isReply, wordsOf } = this.#shape;
    const fresh = messages.filter((message) => isReply(message) && !this.#judged.has(idOf(message)));
    const pieces = new Map(fresh.map((reply) => [idOf(reply), wordsOf(reply).map(piecesOf)]));
    const withoutLoops = new Map<OldBlock | undefined, string>();
    const { engine, id: session } = this.#session;
    for (const blocks of batches([...pieces.values()].flat(2))) {
      const found = await engine.connection?.request('history/clean', { session, blocks }).catch(() => undefined);
      if (!found || stop?.aborted) return false;
      for (const [position, text] of Object.entries(found.texts)) withoutLoops.set(blocks[Number(position)], text);
    }
    for (const [id, blocks] of pieces) {
      const texts = blocks.map((own) => {
        if (!own.some((piece) => withoutLoops.has(piece))) return undefined;
        const text = own.map((piece) => withoutLoops.get(piece) ?? piece.text).join('');
        return isBlank(text) ? PLACEHOLDER : text;
      });
      this.#judged.set(id, texts);
    }
    return withoutLoops.size > 0;
  }
}

/** The texts of two replies' blocks of one kind as one, with nothing said twice. */
export function joinWords(texts: string[]): string {
  return texts
    .filter((text, n) => !isBlank(text) && !texts.slice(n + 1).some((later) => later.includes(text)))
    .join('\n\n');
}

function piecesOf(block: OldBlock | undefined): OldBlock[] {
  const pieces: OldBlock[] = [];
  for (let rest = block?.text; block && rest; ) {
    const end = rest.length > MAX_REQUEST_UNITS ? safeEnd(rest) : rest.length;
    pieces.push({ where: block.where, text: rest.slice(0, end) });
    rest = rest.slice(end);
  }
  return pieces;
}

function* batches(pieces: OldBlock[]): Iterable<OldBlock[]> {
  let batch: OldBlock[] = [];
  let units = 0;
  for (const piece of pieces) {
    batch.push(piece);
    units += piece.text.length;
    if (units < BATCH.units && batch.length < BATCH.blocks) continue;
    yield batch;
    [batch, units] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
