// Sends the streams' text to the engine in batches, and hands back the remedies that it draws.

import type { Part, Remedy } from '../wire.ts';
import type { Connection } from './connection.ts';

/** One request at this interval serves every stream that is not in a burst. */
const BATCH_MS = 10;
/** With every character escaped, a request stays far below the engine's limit. */
export const MAX_REQUEST_UNITS = 1 << 18;

/** A block of a reply, as far as the engine is concerned. */
export interface Source extends Pick<Part, 'block' | 'where' | 'tool'> {
  /** The end of its text that the engine has not been sent. */
  unsent: string;
}

export interface Feed {
  readonly id: number;
  readonly connection: Connection;
  readonly sources: ReadonlyMap<number, Source>;
  /** UTF-16 units that the engine has not answered for. */
  unjudged: number;
  propose(remedy: Remedy): void;
}

type Piece = { feed: Feed; part: Part };

export class Batcher {
  readonly #waiting = new Set<Feed>();
  #timer: NodeJS.Timeout | undefined;

  sendSoon(feed: Feed): void {
    this.#waiting.add(feed);
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      const feeds = [...this.#waiting].filter(({ connection }) => connection.alive);
      this.#waiting.clear();
      void send(feeds);
    }, BATCH_MS).unref();
  }

  /** Resolves once all of this stream's text so far is judged, or the engine has failed. */
  sendNow(feed: Feed): Promise<void> {
    return send([feed]);
  }

  forget(feed: Feed): void {
    this.#waiting.delete(feed);
  }
}

/** Only one engine runs at a time, so the feeds share a connection; and it answers in order. */
function send(feeds: Feed[]): Promise<void> {
  let last = Promise.resolve();
  let pieces: Piece[] = [];
  let unitsLeft = MAX_REQUEST_UNITS;
  for (const feed of feeds) {
    for (const source of feed.sources.values()) {
      for (let end = safeEnd(source.unsent); end > 0; end = safeEnd(source.unsent)) {
        if (end > unitsLeft) {
          last = judge(pieces);
          pieces = [];
          unitsLeft = MAX_REQUEST_UNITS;
        }
        const { block, where, tool, unsent } = source;
        pieces.push({ feed, part: { stream: feed.id, block, where, tool, text: unsent.slice(0, end) } });
        source.unsent = unsent.slice(end);
        unitsLeft -= end;
      }
    }
  }
  return pieces.length > 0 ? judge(pieces) : last;
}

/** How much of a text fits one request. Half of a surrogate pair waits for the other: JSON would make it another character. */
export function safeEnd(text: string): number {
  const end = Math.min(text.length, MAX_REQUEST_UNITS);
  return (text.charCodeAt(end - 1) & 0xfc00) === 0xd800 ? end - 1 : end;
}

async function judge(pieces: Piece[]): Promise<void> {
  try {
    const reply = await pieces[0]?.feed.connection.request('step/parts', { parts: pieces.map(({ part }) => part) });
    for (const [position, remedy] of Object.entries(reply?.remedies ?? {}))
      pieces[Number(position)]?.feed.propose(remedy);
  } catch {
    // The engine's keeper reports an outage; this text passes unguarded.
  }
  for (const { feed, part } of pieces) feed.unjudged -= part.text.length;
}
