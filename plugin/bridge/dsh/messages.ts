// Reads dsh's messages, and writes our own, in the form of each log format.

import manifest from '../../../manifest.json' with { type: 'json' };
import type { History, Notice } from '../wire.ts';
import type { Content, Message, Session } from './types.ts';

const SUMMARY_UNITS = 120;
/** How much unread history one request passes on: of what people wrote, and of all the rest. */
const UNREAD_UNITS = { user: 128 << 10, other: 256 << 10 };

/**
 * Stands in for text that a message must have. dsh leaves empty reasoning out of later requests, and gateways
 * refuse a message with reasoning alone, both for good. A model that imitates it has done nothing.
 */
export const PLACEHOLDER = '…';

/** Log format 4 came with dsh 0.1.7. */
export function hasFormat4(session: Session): boolean {
  return session.header.version >= 4;
}

/** A source of the wrong generation makes dsh refuse to reopen the log. */
export function noticeMessage(session: Session, { id, parts, summary }: Notice, reasoning = ''): Message {
  const notice = { form: 'notice', summary: summary.slice(0, SUMMARY_UNITS).replace(/[\ud800-\udbff]$/, '') };
  return {
    id,
    role: 'user',
    content: parts
      .filter(({ recap }) => !recap || !isBlank(reasoning))
      .map(({ text, recap }) => ({ type: 'text', text: recap ? `${text}${reasoning}\n\n` : text })),
    source: hasFormat4(session)
      ? { kind: `plugin:${manifest.name}`, ...notice }
      : { kind: 'plugin', plugin: manifest.name, ...notice },
  };
}

export function isBlank(text: string): boolean {
  return ['', PLACEHOLDER].includes(text.trim());
}

/** The kind of sender, as format 4 names it. */
export function sourceOf({ kind, plugin }: Message['source']): string {
  return kind === 'plugin' ? `plugin:${plugin}` : kind;
}

export function isOurs({ source }: Message): boolean {
  return sourceOf(source) === `plugin:${manifest.name}`;
}

export function isDshReminder({ source }: Message): boolean {
  return sourceOf(source).endsWith('repeat-tool-reminder');
}

export function textOf(content: readonly Content[] = []): string {
  return content.map((block) => block.text ?? textOf(block.content)).join('\n');
}

/** What is asked usually stands before or after what is pasted. */
export function bothEnds(text: string, units: number): string {
  const half = units >> 1;
  return text.length <= units ? text : `${text.slice(0, half)}\n${text.slice(text.length - half)}`;
}

/** The messages after `readUpTo` that the model may quote. Of a long history, the latest. */
export function unreadHistory(session: string, all: readonly Message[], readUpTo?: string): History | undefined {
  const unread = all
    .slice(all.findLastIndex(({ id }) => id === readUpTo) + 1)
    .filter(({ role }) => role === 'user' || role === 'tool');
  const room = { ...UNREAD_UNITS };
  const messages: History['messages'] = [];
  for (const { source, content } of unread.toReversed()) {
    const share = source.kind === 'user' ? 'user' : 'other';
    if (room[share] <= 0) continue;
    const text = bothEnds(textOf(content), room[share]);
    room[share] -= text.length + 64; // so that empty messages are bounded too
    messages.push({ source: sourceOf(source), text });
  }
  const upTo = unread.at(-1)?.id;
  return upTo === undefined ? undefined : { session, messages: messages.reverse(), upTo };
}
