// What a stream has produced so far, and what a remedy makes of it.

import type { Source } from '../engine/batcher.ts';
import type { Cut, Remedy, Where } from '../wire.ts';
import { PLACEHOLDER } from './texts.ts';

/** The engine masks an excerpt before it clips it, so it gets more than it keeps. */
const EXCERPT_LENGTH = 1000;

export interface Block extends Source {
  text: string;
  callId?: string;
  /** The provider has ended it. */
  whole: boolean;
  /** The agent has it for good, so no remedy can change it. */
  stored: boolean;
  /** A remedy has changed its text, or made it. No signature vouches for it any more. */
  edit?: 'changed' | 'added';
}

export class Reply {
  readonly blocks = new Map<number, Block>();
  /** The block of the latest delta, while nothing else has followed. */
  current: Block | undefined;
  /** A block has begun that the bridge would not know how to close. */
  opaque = false;

  /** Finds or begins a block. */
  block(index: number, where: Where, callId?: string, tool?: string): Block {
    let block = this.current?.block === index ? this.current : this.blocks.get(index);
    if (!block) {
      block = { block: index, where, text: '', unsent: '', tool, callId, whole: false, stored: false, edit: undefined };
      this.blocks.set(index, block);
    }
    block.callId ||= callId;
    block.tool ||= tool;
    return block;
  }

  end(block: Block, text = block.text): void {
    this.current = undefined;
    if (block.whole) return;
    // Some adapters send a block whole, with no deltas.
    if (!block.text) block.unsent = text;
    block.text = text;
    block.whole = true;
  }

  blocksOf(where: Where): Block[] {
    return [...this.blocks.values()].filter((block) => block.where === where);
  }

  get calls(): Block[] {
    return this.blocksOf('arguments');
  }

  textOf(where: Where): string {
    return this.blocksOf(where)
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
    return !this.opaque && calls.every(({ whole, text }) => whole || isJson(text));
  }

  excerpt({ block, keep }: Cut): { before: string; after: string } {
    const text = this.blocks.get(block)?.text ?? '';
    const point = offsetAfter(text, keep);
    const before = text.slice(Math.max(0, point - EXCERPT_LENGTH), point);
    return { before, after: text.slice(point, point + EXCERPT_LENGTH) };
  }

  /** Changes the blocks in place. Afterwards the reply has a call or an answer, and no reasoning is blank. */
  rewrite({ cut, refusal, rewrite = {} }: Remedy): void {
    const target = cut && this.blocks.get(cut.block);
    if (target) change(target, target.text.slice(0, offsetAfter(target.text, cut.keep)) + (rewrite.closing ?? ''));
    const refused = refusal && this.calls.at(-1);
    if (refused) change(refused, '{}');

    const open = [...this.blocks.values()].filter(({ stored }) => !stored);
    for (const block of open) {
      if (block.where === 'reasoning' && !block.text.trim()) change(block, PLACEHOLDER);
      else change(block, block.where === 'answer' && rewrite.answer ? '' : block.text.toWellFormed());
    }
    const isEmpty = this.calls.length === 0 && !this.textOf('answer').trim();
    const answer = rewrite.answer ?? (isEmpty ? PLACEHOLDER : undefined);
    if (answer) change(open.find(({ where }) => where === 'answer') ?? this.add('answer'), answer);
  }

  /** Adds a block after the last, which holds only the placeholder. */
  add(where: Where): Block {
    const block = this.block(Math.max(-1, ...this.blocks.keys()) + 1, where);
    return Object.assign(block, { text: PLACEHOLDER, edit: 'added' });
  }
}

function change(block: Block, text: string): void {
  if (text !== block.text) block.edit ??= 'changed';
  block.text = text;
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
