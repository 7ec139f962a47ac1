// Reads dsh's chunks into a reply, and writes a rewritten reply as chunks.

import type { Block, Reply } from '../shared/reply.ts';
import { WHERE } from './messages.ts';
import type { BlockEnd, Chunk, Content, Delta, Finish } from './types.ts';

export class Chunks {
  readonly #reply: Reply;
  /** The ends of blocks wait for the next chunk. If that is the finish, a remedy can still change them. */
  #waiting: Chunk[] = [];
  /** A remedy may replace all of the answer, so its ends wait for the finish, as DeepSeek's own do. */
  readonly #answerEnds: BlockEnd[] = [];

  constructor(reply: Reply) {
    this.#reply = reply;
  }

  blockOf(delta: Delta): Block {
    if (delta.type === 'tool-call-delta') return this.#reply.block(delta.index, 'arguments', delta.id, delta.name);
    return this.#reply.block(delta.index, delta.type === 'text-delta' ? 'answer' : 'reasoning');
  }

  /** Follows every chunk that is neither a delta nor the finish. Returns true if it holds the chunk back. */
  note(chunk: Chunk): boolean {
    const reply = this.#reply;
    reply.current = undefined;
    if (chunk.type === 'block-start' || chunk.type === 'block-end') {
      const content: Content = chunk.type === 'block-end' ? chunk.block : { type: chunk.blockType };
      const where = WHERE[content.type];
      const block = where && reply.block(chunk.index, where, content.id, content.name);
      if (!block) reply.opaque = true;
      else if (chunk.type === 'block-end') reply.end(block, content.text ?? content.arguments);
    }
    const holds = chunk.type === 'block-end' || chunk.type === 'usage';
    if (holds) this.#waiting.push(chunk);
    return holds;
  }

  get holding(): boolean {
    return this.#waiting.length > 0;
  }

  /** What was held back, now that the stream goes on. */
  *release(): Iterable<Chunk> {
    for (const chunk of this.#waiting.splice(0)) {
      const block = chunk.type === 'block-end' && this.#reply.blocks.get(chunk.index);
      if (block && block.where === 'answer') this.#answerEnds.push(chunk);
      else {
        if (block) block.stored = true;
        yield chunk;
      }
    }
  }

  /** All that was held back, now that the stream ends as it is. */
  releaseAll(): Chunk[] {
    return [...this.#answerEnds.splice(0), ...this.#waiting.splice(0)];
  }

  /** Closes every block that dsh has not stored yet, as the reply now has it. */
  rewritten(finish: Finish): Chunk[] {
    const held = this.releaseAll();
    const open = [...this.#reply.blocks.values()].filter(({ stored }) => !stored);
    const ends = open.flatMap((block): Chunk[] => {
      const { block: index, where, text, callId, tool, edit } = block;
      const type = where === 'answer' ? 'text' : 'reasoning';
      if (edit === 'added') return wholeBlock(index, type, text);
      const own = !edit && held.find((chunk) => chunk.type === 'block-end' && chunk.index === index);
      const content =
        where === 'arguments' ? { type: 'tool-call', id: callId, name: tool, arguments: text } : undefined;
      return [own || { type: 'block-end', index, block: content ?? { type, text } }];
    });
    return [...ends, ...held.filter(({ type }) => type === 'usage'), finish];
  }
}

export function wholeBlock(index: number, type: 'reasoning' | 'text', text: string): Chunk[] {
  return [
    { type: 'block-start', index, blockType: type },
    { type: `${type}-delta`, index, text },
    { type: 'block-end', index, block: { type, text } },
  ];
}

export function isDelta(chunk: Chunk): chunk is Delta {
  return chunk.type === 'reasoning-delta' || chunk.type === 'text-delta' || chunk.type === 'tool-call-delta';
}
