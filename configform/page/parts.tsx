// Small pieces that several parts of the page share.
import * as React from 'react';
import { usePage } from './context.ts';
import type { Excerpt, Text } from './protocol.ts';
import { words } from './words.ts';

/** A warning. The engine marks commands with backticks. */
export function Notice({ text }: { text: Text | undefined }) {
  const { say } = usePage();
  if (!text) return null;
  const pieces = say(text).split(/`([^`]+)`/);
  return (
    <p className="rg-notice" role="alert">
      {pieces.map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}
    </p>
  );
}

const shownLines = 4;

/** The lines either side of a cut, with the cut marked. */
export function CutExcerpt({ before = '', after = '' }: Excerpt) {
  const { say } = usePage();
  if (!before && !after) return null;
  // Singing is mostly blank lines, which would push the cut point out of sight.
  const lines = (text: string) => text.split(/\s*\n\s*/);
  const kept = lines(before.trimStart());
  const dropped = lines(after.trimEnd());
  return (
    <div className="rg-excerpt" data-testid="excerpt">
      {kept.length > shownLines && '… '}
      {kept.slice(-shownLines).join('\n')}
      {after && <mark>{say(words.cutHere)}</mark>}
      <del>
        {dropped.slice(0, shownLines).join('\n')}
        {dropped.length > shownLines && ' …'}
      </del>
    </div>
  );
}

export function Chevron() {
  return (
    <svg className="rg-chevron" width="14" height="14" viewBox="0 0 14 14" aria-hidden="true">
      <path d="M3.5 5.5 7 9l3.5-3.5" fill="none" stroke="currentColor" strokeWidth="1.2" strokeLinecap="round" />
    </svg>
  );
}
