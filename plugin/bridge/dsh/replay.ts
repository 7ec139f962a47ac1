// A reply's replay state, by which an adapter sends it back as it came. Without one, pi-ai sends no reasoning as reasoning.

import { joinWords } from '../shared/cleaning.ts';
import type { Block } from '../shared/reply.ts';
import { signatureFor } from '../shared/signatures.ts';
import { PLACEHOLDER } from '../shared/texts.ts';
import type { BlockState, Content, Message, ReplayState, StreamOptions } from './types.ts';

/** DeepSeek puts the reply's id where a signature would be, which vouches for no text. */
const REPLY_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

const BLOCK_TYPES = { reasoning: 'reasoning', answer: 'text', arguments: 'tool-call' } as const;

export function isSigned(state: ReplayState | undefined): boolean {
  const vouches = ([key, value]: [string, unknown]): boolean =>
    (key === 'redacted' || /signature$/i.test(key)) &&
    Boolean(value) &&
    !(key === 'thinkingSignature' ? signatureFor('', String(value)) : REPLY_ID.test(String(value)));
  return state?.blocks?.some((block) => Object.entries(block).some(vouches)) === true;
}

/** The latest state in which this model itself showed how its reasoning travels. */
export function exampleIn({ provider, model, messages }: StreamOptions): ReplayState | undefined {
  const shows = (state: ReplayState | undefined): boolean =>
    state?.response?.provider === provider &&
    state.response.model === model &&
    !state.response.guessed &&
    (reasoningOf(state) !== undefined || isSigned(state));
  return messages.findLast(({ source }) => shows(source.replayState))?.source.replayState;
}

/** The state of a reply that we wrote, on chat completions. With no example, the commonest field is a guess. */
export function stateFor(blocks: Block[], request: StreamOptions, own?: ReplayState): ReplayState {
  const { provider, model } = request;
  const signature = (reasoningOf(own) ?? reasoningOf(exampleIn(request)))?.thinkingSignature;
  const stopReason = blocks.some(({ where }) => where === 'arguments') ? 'toolUse' : 'stop';
  const guessed = !signature && blocks.some(({ where }) => where === 'reasoning');
  const content = blocks.map(({ where, text }) => ({ type: BLOCK_TYPES[where], text }));
  return {
    response: { kind: 'pi-ai', version: 2, api: 'openai-completions', provider, model, stopReason, guessed },
    blocks: statesOf(content, [{ type: 'reasoning', thinkingSignature: signature || 'reasoning_content' }]),
  };
}

/** Puts right each guess that the example belies. With no example, takes the guesses back. */
export function withoutGuesses({ model, messages }: StreamOptions, example?: ReplayState): readonly Message[] {
  const known = isSigned(example) ? undefined : reasoningOf(example);
  const isWrong = ({ source: { replayState } }: Message): boolean =>
    replayState?.response?.guessed === true &&
    replayState.response.model === model &&
    known?.thinkingSignature !== 'reasoning_content';
  if (!messages.some(isWrong)) return messages;
  return messages.map((reply) => {
    if (!isWrong(reply)) return reply;
    return known
      ? withContent(reply, reply.content, [known])
      : { ...reply, source: { ...reply.source, replayState: undefined } };
  });
}

/** A copy of an unsigned reply with other words, and a state that still fits them. */
export function withContent(reply: Message, content: readonly Content[], preferred: BlockState[] = []): Message {
  const { replayState } = reply.source;
  if (!replayState?.blocks) return { ...reply, content };
  const blocks = statesOf(content, [...preferred, ...replayState.blocks]);
  return { ...reply, content, source: { ...reply.source, replayState: { ...replayState, blocks } } };
}

/** Where reasoning needed a recap, it travels only in a reply that came with reasoning of its own. */
export function join(stopped: Message, next: Message, neededRecap: boolean): Message | undefined {
  const states = [next.source.replayState, stopped.source.replayState];
  const isWords = ({ type }: Content): boolean => type === 'reasoning' || type === 'text';
  if (states.some(isSigned) || !stopped.content.every(isWords)) return undefined;

  const both = [...stopped.content, ...next.content];
  const words = ['reasoning', 'text'].flatMap((type) => {
    const said = joinWords(both.filter((block) => block.type === type).map((block) => block.text ?? ''));
    return said || next.content.some((block) => block.type === type) ? [{ type, text: said || PLACEHOLDER }] : [];
  });
  const carriers = states[0] ? states.flatMap((state) => reasoningOf(state) ?? []) : [];
  const throughPiAi = neededRecap || states.some((state) => state?.response?.kind === 'pi-ai');
  if (throughPiAi && words[0]?.type === 'reasoning' && carriers.length === 0) return undefined;
  return withContent(next, [...words, ...next.content.filter((block) => !isWords(block))], carriers);
}

function reasoningOf(state: ReplayState | undefined): BlockState | undefined {
  return state?.blocks?.find(({ type }) => type === 'reasoning');
}

function statesOf(content: readonly Content[], known: readonly BlockState[]): BlockState[] {
  const calls = known.filter(({ type }) => type === 'tool-call');
  return content.map(({ type, text = '' }) => {
    const state = (type === 'tool-call' ? calls.shift() : known.find((state) => state.type === type)) ?? { type };
    const { thinkingSignature } = state;
    return thinkingSignature ? { ...state, thinkingSignature: signatureFor(text, thinkingSignature) } : state;
  });
}
