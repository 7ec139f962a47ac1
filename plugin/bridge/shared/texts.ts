// The texts that pass between an agent and the engine, and their bounds.

import { createHash } from 'node:crypto';
import type { History, Notice, Quotable, Remedy } from '../wire.ts';

/** How much unread history one request passes on: of what people wrote, and of all the rest. */
const UNREAD_UNITS = { user: 128 << 10, other: 256 << 10 };
const CALL_BYTES = 256 << 10;
const LAST_LINE_BYTES = 200;

/**
 * Stands in for text that a message must have. Agents leave empty reasoning out of later requests, and gateways
 * refuse a message with reasoning alone, both for good. A model that imitates it has done nothing.
 */
export const PLACEHOLDER = '…';

export function isBlank(text: string): boolean {
  return ['', PLACEHOLDER].includes(text.trim());
}

/** What is asked usually stands before or after what is pasted. */
export function bothEnds(text: string, units: number): string {
  const half = units >> 1;
  return text.length <= units ? text : `${text.slice(0, half)}\n${text.slice(text.length - half)}`;
}

/** The engine's own rule for a call's huge text (`bounded` in hooks/calls.go), applied early so that it fits in a message. */
export function bounded(text: string): string {
  if (Buffer.byteLength(text) <= CALL_BYTES) return text;
  const trimmed = text.trim();
  const lastLine = trimmed.slice(trimmed.lastIndexOf('\n') + 1);
  const digest = createHash('sha256').update(text).digest('hex');
  return `#x${digest}\n${Buffer.byteLength(lastLine) > LAST_LINE_BYTES ? '' : lastLine}`;
}

/** What a remedy says goes into the user's log, so it is checked even though it comes from our own engine. */
export function sound(remedy: Remedy | undefined): Remedy | undefined {
  if (!remedy) return undefined;
  const { notice, rewrite, refusal, hold } = remedy;
  const required = notice
    ? [notice.id, notice.summary, ...(notice.parts?.map((part) => part?.text) ?? [undefined])]
    : [];
  const optional = [rewrite?.answer, rewrite?.closing, refusal, hold].filter((text) => text !== undefined);
  return [...required, ...optional].every((text) => typeof text === 'string' && text !== '') ? remedy : undefined;
}

/** The blocks of a notice, given the reasoning of the step that it answers. */
export function noticeTexts({ parts }: Notice, reasoning = ''): string[] {
  return parts
    .filter(({ recap }) => !recap || !isBlank(reasoning))
    .map(({ text, recap }) => (recap ? `${text}${reasoning}\n\n` : text));
}

export interface HistoryShape<Message> {
  /** The same in every request that holds this message. */
  idOf(message: Message): string;
  /** Undefined for the model's own messages and the system prompt. */
  quote(message: Message): Quotable | undefined;
}

/** The messages after `readUpTo` that the model may quote. Of a long history, the latest. */
export function unreadHistory<Message>(
  { idOf, quote }: HistoryShape<Message>,
  all: readonly Message[],
  readUpTo?: string,
): Omit<History, 'session'> | undefined {
  const unitsLeft = { ...UNREAD_UNITS };
  const messages: Quotable[] = [];
  let upTo: string | undefined;
  for (const message of all.slice(all.findLastIndex((read) => idOf(read) === readUpTo) + 1).reverse()) {
    const quoted = quote(message);
    const share = quoted?.source === 'user' ? 'user' : 'other';
    if (!quoted || unitsLeft[share] <= 0) continue;
    upTo ??= idOf(message);
    const text = bothEnds(quoted.text, unitsLeft[share]);
    unitsLeft[share] -= text.length + 64; // so that empty messages are bounded too
    messages.push({ source: quoted.source, text });
  }
  return upTo === undefined ? undefined : { messages: messages.reverse(), upTo };
}
