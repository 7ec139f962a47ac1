// Reads pi's messages, and writes a rewritten reply as one.

import manifest from '../../../manifest.json' with { type: 'json' };
import { type CleaningShape, joinWords } from '../shared/cleaning.ts';
import type { Block, Reply } from '../shared/reply.ts';
import { signatureFor } from '../shared/signatures.ts';
import { type HistoryShape, PLACEHOLDER } from '../shared/texts.ts';
import type { Where } from '../wire.ts';
import type { Assistant, Content, Message, Model } from './types.ts';

/** The type of our notices among pi's custom messages. */
export const NOTICE = 'repeat-guard';
const OUR_SOURCE = `plugin:${manifest.name}`;
const COMPLETIONS = 'openai-completions';
export const WHERE: Record<string, Where | undefined> = {
  thinking: 'reasoning',
  text: 'answer',
  toolCall: 'arguments',
};

export function blocksOf({ content = [] }: Pick<Message, 'content'>): Content[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}

export function textOf(message: Message): string {
  return blocksOf(message)
    .map(({ text }) => text ?? '')
    .join('\n');
}

/** Who wrote a custom message, as the engine names senders. */
export function sourceOf({ customType }: Message): string {
  return customType === NOTICE ? OUR_SOURCE : `plugin:${customType}`;
}

/** pi never sends a failed or stopped reply again. */
export function hasNotFailed({ stopReason }: Message): boolean {
  return stopReason !== 'error' && stopReason !== 'aborted';
}

/** In Responses a reasoning item and the item after it name each other, so a rewritten reply goes back without them. */
export function dropsReasoning(api: string): boolean {
  return api.includes('responses');
}

/** In a request, custom messages look like the user's. `senderOf` knows who wrote one. */
export function shapeOf(senderOf: (message: Message) => string): HistoryShape<Message> & CleaningShape<Message> {
  const isOurs = (message: Message): boolean => message.role === 'user' && senderOf(message) === OUR_SOURCE;
  return {
    idOf: (message) => `${message.role} ${message.timestamp} ${message.toolCallId ?? isOurs(message)}`,
    quote(message) {
      if (message.role === 'toolResult') return { source: 'tool', text: textOf(message) };
      return message.role === 'user' ? { source: senderOf(message), text: textOf(message) } : undefined;
    },
    isReply: ({ role }) => role === 'assistant',
    isOurs,
    hasRecap: (notice) => blocksOf(notice).length > 1,
    wordsOf: (reply) =>
      (isSigned(reply) ? [] : blocksOf(reply)).map((block) => {
        const [where, text] = [WHERE[block.type], wordsIn(block)];
        return where && text ? { where, text } : undefined;
      }),
    withWords: (reply, texts) => ({
      ...reply,
      content: blocksOf(reply).map((block, n) => (texts[n] ? withText(block, texts[n]) : block)),
    }),
    join,
  };
}

export function wordsIn({ thinking, text }: Content): string | undefined {
  return thinking ?? text;
}

/** A signature that vouches for the old text is left out. */
function withText({ type, thinkingSignature }: Content, text: string): Content {
  if (type === 'text') return { type, text };
  return { type, thinking: text, thinkingSignature: thinkingSignature && signatureFor(text, thinkingSignature) };
}

function isSigned(reply: Message): boolean {
  return blocksOf(reply).some(
    ({ thinkingSignature, textSignature, thoughtSignature }) =>
      textSignature || thoughtSignature || (thinkingSignature && !signatureFor('', thinkingSignature)),
  );
}

function join(stopped: Message, next: Message): Message | undefined {
  const hasCalls = blocksOf(stopped).some(({ type }) => type === 'toolCall');
  if (hasCalls || isSigned(stopped) || isSigned(next) || stopped.model !== next.model) return undefined;
  const both = [...blocksOf(stopped), ...blocksOf(next)];
  const words = ['thinking', 'text'].flatMap((kind) => {
    const blocks = both.filter(({ type }) => type === kind);
    const [last, said] = [blocks.at(-1), joinWords(blocks.map((block) => wordsIn(block) ?? ''))];
    return last && (said || blocksOf(next).includes(last)) ? [withText(last, said || PLACEHOLDER)] : [];
  });
  return { ...next, content: [...words, ...both.filter(({ type }) => type === 'toolCall')] };
}

/** A message in the model's name, for a turn that is ended in place of a request. */
export function emptyMessage({ api, provider, id }: Model): Assistant {
  const none = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const usage = { ...none, totalTokens: 0, cost: { ...none, total: 0 } };
  return { role: 'assistant', content: [], api, provider, model: id, usage, timestamp: Date.now() };
}

/** The provider's message with the reply's blocks as they now are. It has no id, from which a provider could continue. */
export function rewritten(original: Assistant, reply: Reply): Assistant {
  const keepsSignatures = !dropsReasoning(original.api);
  function contentOf({ block, where, text, callId, tool, whole, edit }: Block): Content {
    const own = original.content[block];
    if (where === 'arguments') {
      const { thoughtSignature, namespace, arguments: parsed } = own ?? {};
      const args = whole && !edit ? parsed : JSON.parse(text);
      return { type: 'toolCall', id: callId, name: tool, namespace, thoughtSignature, arguments: args };
    }
    if (own && whole && !edit && keepsSignatures) return own;
    return withText({ ...own, type: where === 'answer' ? 'text' : 'thinking' }, text);
  }
  const content = [...reply.blocks.values()].filter(({ text, whole, edit }) => text || (whole && !edit)).map(contentOf);
  return { ...original, content, errorMessage: undefined, responseId: undefined };
}

/**
 * Makes a reply that was rewritten, or ran without thinking or on another model, fit to go back to the usual model.
 * pi drops another model's reasoning, and on chat completions some providers refuse a call that has none.
 */
export function asUsualStep(reply: Assistant, { api, provider, id }: Model, earlier: readonly Message[]): Assistant {
  if (api !== COMPLETIONS) return reply;
  const isUsual = (message: Message): boolean => message.provider === provider && message.model === id;
  // Each server has its own field for reasoning, and may refuse another.
  const usualThought = [...earlier, reply]
    .filter(isUsual)
    .flatMap(blocksOf)
    .findLast(({ thinkingSignature }) => thinkingSignature && signatureFor('', thinkingSignature));
  const content = reply.content.map((block) => {
    if (isUsual(reply) && (block.type !== 'thinking' || block.thinkingSignature)) return block;
    if (block.type === 'toolCall') return { ...block, id: callIdOf(block), thoughtSignature: undefined };
    return withText(block.type === 'thinking' ? (usualThought ?? { type: 'thinking' }) : block, wordsIn(block) ?? '');
  });
  if (usualThought && content.some(({ type }) => type === 'toolCall') && !content.some(({ thinking }) => thinking))
    content.unshift(withText(usualThought, PLACEHOLDER));
  return { ...reply, content, api, provider, model: id, ...(!isUsual(reply) && { responseModel: reply.model }) };
}

/** In Responses the id of the item follows a bar, and that item names its reasoning. */
export function callIdOf({ id }: Content): string | undefined {
  return id?.split('|')[0];
}
