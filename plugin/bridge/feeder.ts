// Sends the streams' text to the engine in batches, and hands back its proposals.

import type { Block, Blocks } from './blocks.ts';
import type { Connection } from './connection.ts';
import type { Part } from './protocol.ts';

/** One request at this interval serves every stream that is not in a burst. */
const BATCH_MS = 10;
/** With every character escaped, a request stays far below the engine's limit. */
const MAX_REQUEST_UNITS = 1 << 18;

export interface Feed {
  readonly id: number;
  readonly connection: Connection;
  readonly blocks: Blocks;
  /** UTF-16 units that the engine has not answered for. */
  unjudged: number;
}

type Piece = { feed: Feed; block: Block; text: string };

export class Feeder {
  readonly #waiting = new Set<Feed>();
  #timer: NodeJS.Timeout | undefined;

  sendSoon(feed: Feed): void {
    this.#waiting.add(feed);
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      const feeds = [...this.#waiting].filter(({ connection }) => connection.alive);
      this.#waiting.clear();
      void this.#send(feeds);
    }, BATCH_MS).unref();
  }

  /** Resolves once all of this stream's text so far is judged, or the engine has failed. */
  sendNow(feed: Feed): Promise<void> {
    return this.#send([feed]);
  }

  forget(feed: Feed): void {
    this.#waiting.delete(feed);
  }

  /** Only one engine runs at a time, so the feeds share a connection; and it answers in order. */
  #send(feeds: Feed[]): Promise<void> {
    let last = Promise.resolve();
    let pieces: Piece[] = [];
    let room = MAX_REQUEST_UNITS;
    for (const feed of feeds) {
      for (const block of feed.blocks.all.values()) {
        for (let text = takeUnsent(block); text; text = takeUnsent(block)) {
          if (text.length > room) {
            last = judge(pieces);
            pieces = [];
            room = MAX_REQUEST_UNITS;
          }
          pieces.push({ feed, block, text });
          room -= text.length;
        }
      }
    }
    return pieces.length > 0 ? judge(pieces) : last;
  }
}

/** Half of a surrogate pair waits for its other half: JSON would turn it into another character. */
function takeUnsent(block: Block): string {
  let end = Math.min(block.unsent.length, MAX_REQUEST_UNITS);
  if ((block.unsent.charCodeAt(end - 1) & 0xfc00) === 0xd800) end--;
  const text = block.unsent.slice(0, end);
  block.unsent = block.unsent.slice(end);
  return text;
}

async function judge(pieces: Piece[]): Promise<void> {
  const parts = pieces.map(
    ({ feed, block, text }): Part => ({ stream: feed.id, block: block.index, answer: block.type === 'text', text }),
  );
  try {
    const reply = await pieces[0]?.feed.connection.request('stream/text', { parts });
    for (const cut of reply?.cuts ?? []) {
      const piece = pieces.find(({ feed, block }) => feed.id === cut.stream && block.index === cut.block);
      if (piece) piece.block.cut = cut;
    }
  } catch {
    // The engine's keeper reports an outage; this text passes unguarded.
  }
  for (const { feed, text } of pieces) feed.unjudged -= text.length;
}
