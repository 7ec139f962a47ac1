// Reads dsh's messages, and writes our own, in the form of each log format.

import manifest from '../../../manifest.json' with { type: 'json' };
import type { CleaningShape } from '../shared/cleaning.ts';
import { type HistoryShape, noticeTexts } from '../shared/texts.ts';
import type { Notice, Where } from '../wire.ts';
import { isSigned, join, withContent } from './replay.ts';
import type { Content, Message, Session } from './types.ts';

const SUMMARY_UNITS = 120;

export const WHERE: Record<string, Where | undefined> = {
  reasoning: 'reasoning',
  text: 'answer',
  'tool-call': 'arguments',
};

/** Log format 4 came with dsh 0.1.7. */
export function hasFormat4(session: Session): boolean {
  return session.header.version >= 4;
}

/** A source of the wrong generation makes dsh refuse to reopen the log. */
export function noticeMessage(session: Session, notice: Notice, reasoning?: string): Message {
  const form = { form: 'notice', summary: notice.summary.slice(0, SUMMARY_UNITS).replace(/[\ud800-\udbff]$/, '') };
  return {
    id: notice.id,
    role: 'user',
    content: noticeTexts(notice, reasoning).map((text) => ({ type: 'text', text })),
    source: hasFormat4(session)
      ? { kind: `plugin:${manifest.name}`, ...form }
      : { kind: 'plugin', plugin: manifest.name, ...form },
  };
}

/** The kind of sender, as format 4 names it. */
export function sourceOf({ kind, plugin }: Message['source']): string {
  return kind === 'plugin' ? `plugin:${plugin}` : kind;
}

export function isDshReminder({ source }: Message): boolean {
  return sourceOf(source).endsWith('repeat-tool-reminder');
}

export function textOf(content: readonly Content[] = []): string {
  return content.map((block) => block.text ?? textOf(block.content)).join('\n');
}

export const shape: HistoryShape<Message> & CleaningShape<Message> = {
  idOf: ({ id }) => id,
  quote: ({ role, source, content }) =>
    role === 'user' || role === 'tool' ? { source: sourceOf(source), text: textOf(content) } : undefined,
  isReply: ({ role }) => role === 'assistant',
  isOurs: ({ source }) => sourceOf(source) === `plugin:${manifest.name}`,
  hasRecap: ({ content }) => content.length > 1,
  wordsOf: (reply) =>
    (isSigned(reply.source.replayState) ? [] : reply.content).map(({ type, text }) => {
      const where = WHERE[type];
      return where && text ? { where, text } : undefined;
    }),
  withWords: (reply, texts) =>
    withContent(
      reply,
      reply.content.map((block, n) => (texts[n] ? { ...block, text: texts[n] } : block)),
    ),
  join,
};
