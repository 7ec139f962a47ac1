// What a stream has produced so far, and the chunks that store it as a remedy says.

import type { Source } from '../engine/batcher.ts';
import type { Cut, Remedy, Where } from '../wire.ts';
import { isBlank, PLACEHOLDER } from './messages.ts';
import { wholeBlock } from './route.ts';
import type { BlockEnd, Chunk, Content, Delta } from './types.ts';

/** The engine masks an excerpt before it clips it, so it gets more than it keeps. */
const EXCERPT_LENGTH = 1000;
const WHERE: Record<string, Where | undefined> = { reasoning: 'reasoning', text: 'answer', 'tool-call': 'arguments' };

export interface Block extends Source {
  text: string;
  callId?: string;
  /** Its `block-end` has come, and whether dsh has been given that. */
  end?: BlockEnd;
  stored?: boolean;
}

export class Reply {
  readonly blocks = new Map<number, Block>();
  /** The block of the latest delta, while nothing else has followed. */
  current: Block | undefined;
  /** A block has begun that the bridge would not know how to close. */
  opaque = false;
  /** The ends of blocks wait for the next chunk. If that is the finish, a remedy can still change them. */
  #held: Chunk[] = [];

  /** Returns how many UTF-16 units that added. */
  append(delta: Delta): number {
    const isCall = delta.type === 'tool-call-delta';
    const text = isCall ? (delta.argumentsDelta ?? '') : delta.text;
    const block =
      this.current?.block === delta.index
        ? this.current
        : this.#block(delta.index, isCall ? 'arguments' : delta.type === 'text-delta' ? 'answer' : 'reasoning');
    if (isCall) {
      block.callId = delta.id;
      block.tool ||= delta.name;
    }
    this.current = block;
    if (block.end) return 0;
    block.text += text;
    block.unsent += text;
    return text.length;
  }

  /** Follows every chunk that is neither a delta nor the finish. Returns true if it holds the chunk back. */
  note(chunk: Chunk): boolean {
    this.current = undefined;
    if (chunk.type === 'block-start' || chunk.type === 'block-end') {
      const where = WHERE[chunk.type === 'block-start' ? chunk.blockType : chunk.block.type];
      const block = where && this.#block(chunk.index, where);
      if (!block) this.opaque = true;
      else if (chunk.type === 'block-end' && !block.end) {
        const text = chunk.block.text ?? chunk.block.arguments ?? block.text;
        // Some adapters send a block whole, with no deltas.
        if (!block.text) block.unsent = text;
        Object.assign(block, { end: chunk, text, callId: chunk.block.id, tool: chunk.block.name });
      }
    }
    const holds = chunk.type === 'block-end' || chunk.type === 'usage';
    if (holds) this.#held.push(chunk);
    return holds;
  }

  get holding(): boolean {
    return this.#held.length > 0;
  }

  release(): Chunk[] {
    for (const chunk of this.#held) {
      const block = chunk.type === 'block-end' && this.blocks.get(chunk.index);
      if (block) block.stored = true;
    }
    return this.#held.splice(0);
  }

  get calls(): Block[] {
    return this.#blocksOf('arguments');
  }

  textOf(where: Where): string {
    return this.#blocksOf(where)
      .map(({ text }) => text)
      .join('\n\n');
  }

  /** A call is run entire or not at all, so every call but a refused one must be whole. */
  canRewrite({ cut, refusal }: Remedy): boolean {
    const { calls } = this;
    const refused = refusal ? calls.pop() : undefined;
    if (refusal && (!refused?.callId || !refused.tool || refused.stored)) return false;
    const target = cut && this.blocks.get(cut.block);
    if (cut && (!target || target.stored || (refused && target !== refused))) return false;
    return !this.opaque && calls.every(({ end, text }) => end !== undefined || isJson(text));
  }

  excerpt({ block, keep }: Cut): { before: string; after: string } {
    const text = this.blocks.get(block)?.text ?? '';
    const point = offsetAfter(text, keep);
    const before = text.slice(Math.max(0, point - EXCERPT_LENGTH), point);
    return { before, after: text.slice(point, point + EXCERPT_LENGTH) };
  }

  /** Closes every block that dsh has not stored yet, and finishes. There is no replay state: it would vouch for other words. */
  rewrite({ cut, refusal, rewrite = {} }: Remedy, heldAnswer: string): Chunk[] {
    const target = cut && this.blocks.get(cut.block);
    if (target) target.text = target.text.slice(0, offsetAfter(target.text, cut.keep)) + (rewrite.closing ?? '');
    const { calls } = this;
    const refused = refusal ? calls.at(-1) : undefined;
    if (refused) Object.assign(refused, { text: '{}', end: undefined });

    const open = [...this.blocks.values()].filter(({ stored }) => !stored);
    const answer = open.find(({ where }) => where === 'answer');
    // Scripts look for the guard's marker at the very start of the answer.
    const words = [rewrite.opening, rewrite.restoreAnswer && heldAnswer, !rewrite.dropAnswer && answer?.text];
    const said = words.filter((text) => text && !isBlank(text)).join('\n\n');
    if (answer) answer.text = said;

    const chunks: Chunk[] = open.map((block) => ({ type: 'block-end', index: block.block, block: contentOf(block) }));
    if (!answer && (said || (calls.length === 0 && !this.textOf('answer').trim()))) {
      chunks.push(...wholeBlock(Math.max(-1, ...this.blocks.keys()) + 1, 'text', said || PLACEHOLDER));
    }
    const usage = this.#held.splice(0).filter(({ type }) => type === 'usage');
    return [...chunks, ...usage, { type: 'finish', reason: { kind: calls.length > 0 ? 'tool-calls' : 'stop' } }];
  }

  #blocksOf(where: Where): Block[] {
    return [...this.blocks.values()].filter((block) => block.where === where);
  }

  #block(index: number, where: Where): Block {
    let block = this.blocks.get(index);
    if (!block) {
      block = {
        block: index,
        where,
        text: '',
        unsent: '',
        tool: undefined,
        callId: undefined,
        end: undefined,
        stored: false,
      };
      this.blocks.set(index, block);
    }
    return block;
  }
}

function contentOf({ where, text, callId, tool, end }: Block): Content {
  if (where === 'arguments') return end?.block ?? { type: 'tool-call', id: callId, name: tool, arguments: text };
  return { type: where === 'answer' ? 'text' : 'reasoning', text: text.trim() ? text.toWellFormed() : PLACEHOLDER };
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Where the first `codePoints` of a text end. Code points are the engine's unit. */
function offsetAfter(text: string, codePoints: number): number {
  let at = 0;
  for (let n = 0; n < codePoints && at < text.length; n++) at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
  return at;
}
