// What a stream has produced so far, and the chunks that end it early.

import type { Chunk, Delta } from './dsh.ts';
import type { Cut } from './protocol.ts';

const EXCERPT_BEFORE = 200;
const EXCERPT_AFTER = 400;
/** dsh leaves empty reasoning out of later requests, which providers then reject for good. */
const NOTHING_KEPT = '…';

export interface Block {
  readonly index: number;
  readonly type: 'reasoning' | 'text';
  text: string;
  /** The end of `text` that the engine has not been sent. */
  unsent: string;
  open: boolean;
  /** A proposal, applied only if this block goes on. */
  cut?: Cut;
}

export class Blocks {
  readonly all = new Map<number, Block>();
  /** A tool call has begun, or a block that the bridge would not know how to close. */
  acting = false;
  #nextIndex = 0;

  append(delta: Delta): Block {
    const block =
      this.all.get(delta.index) ?? this.#add(delta.index, delta.type === 'text-delta' ? 'text' : 'reasoning');
    block.text += delta.text;
    block.unsent += delta.text;
    return block;
  }

  /** Follows every chunk other than a text or reasoning delta. */
  note(chunk: Chunk): void {
    if (chunk.type === 'tool-call-delta') this.acting = true;
    else if (chunk.type === 'block-start') this.#begin(chunk.index, chunk.blockType);
    else if (chunk.type === 'block-end') {
      const block = this.#begin(chunk.index, chunk.block.type);
      if (block) Object.assign(block, { open: false, unsent: '', text: chunk.block.text ?? block.text });
    }
  }

  textOf(type: Block['type']): string {
    const texts = [...this.all.values()].filter((block) => block.type === type).map((block) => block.text);
    return texts.join('\n\n');
  }

  /** Closes every open block, adds the guard's own answer if there is one, and finishes. */
  closing(ending?: string): Chunk[] {
    const chunks: Chunk[] = [];
    let answer = ending;
    for (const { index, type, text, open } of this.all.values()) {
      if (!open) continue;
      let stored = text.trim() ? text.toWellFormed() : NOTHING_KEPT;
      if (answer && type === 'text') {
        // Scripts look for the guard's marker at the very start of the answer.
        stored = text.trim() ? `${answer}\n\n${stored}` : answer;
        answer = undefined;
      }
      chunks.push({ type: 'block-end', index, block: { type, text: stored } });
    }
    if (answer) {
      const index = this.#nextIndex;
      chunks.push(
        { type: 'block-start', index, blockType: 'text' },
        { type: 'text-delta', index, text: answer },
        { type: 'block-end', index, block: { type: 'text', text: answer } },
      );
    }
    return [...chunks, { type: 'finish', reason: { kind: 'stop' } }];
  }

  #begin(index: number, type: string): Block | undefined {
    if (type === 'reasoning' || type === 'text') return this.all.get(index) ?? this.#add(index, type);
    this.acting = true;
    return undefined;
  }

  #add(index: number, type: Block['type']): Block {
    const block = { index, type, text: '', unsent: '', open: true };
    this.all.set(index, block);
    this.#nextIndex = Math.max(this.#nextIndex, index + 1);
    return block;
  }
}

/** Splits text after `keep` code points, the engine's unit. */
export function splitAt(text: string, keep: number): { kept: string; before: string; after: string } {
  const advance = (from: number, codePoints: number): number => {
    let at = from;
    for (let n = 0; n < codePoints && at < text.length; n++) at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
    return at;
  };
  const start = advance(0, keep - EXCERPT_BEFORE);
  const point = advance(start, Math.min(keep, EXCERPT_BEFORE));
  return {
    kept: text.slice(0, point),
    before: text.slice(start, point),
    after: text.slice(point, advance(point, EXCERPT_AFTER)),
  };
}
