import * as React from 'react';
import { formatTime, usePage } from './context.ts';
import { CutExcerpt, Marked, OfferButton } from './parts.tsx';
import type { Entry } from './wire.ts';

interface EntryProps {
  entry: Entry;
  /** In a conversation, its own name and the time of the turn go without saying. */
  inSession?: string;
}

/** One thing that the guard did: why, where, how it ended, and the change that would prevent it. */
export function EntryView({ entry, inSession }: EntryProps) {
  const { say, language } = usePage();
  const { heading, outcome, outcomeName, remedy, time, model, session, title, parent, offer } = entry;
  const name = title || session?.replace(/^session-/, '').slice(0, 8);
  return (
    <li className="rg-entry" data-testid="history-entry">
      <div className="rg-line">
        <span>{say(heading)}</span>
        {outcomeName && (
          <span className="rg-badge" data-outcome={entry.recoveredBy ?? outcome}>
            {say(outcomeName)}
          </span>
        )}
      </div>
      <p className="rg-help rg-facts">
        {!inSession && <time dateTime={time}>{formatTime(time, language)}</time>}
        {session && session !== inSession && (
          <span title={session}>{parent ? say({ en: `Subagent: ${name}`, zh: `子代理：${name}` }) : name}</span>
        )}
        {model && <span title={model}>{entry.modelName ?? model}</span>}
        {remedy && <span>{say({ en: `Remedy: ${remedy.en}`, zh: `对策：${remedy.zh}` })}</span>}
      </p>
      <p className="rg-reason">
        <Marked text={entry.reason} />
      </p>
      <CutExcerpt before={entry.before} after={entry.after} />
      {offer && <OfferButton offer={offer} />}
    </li>
  );
}

/** The newest entries come first, and more are asked for only when wanted. */
export function useShowMore(first: number) {
  const [limit, setLimit] = React.useState(first);
  return [limit, { text: { en: 'Show more', zh: '显示更多' }, act: () => setLimit(Math.max(10, limit * 3)) }] as const;
}
