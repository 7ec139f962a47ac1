import * as React from 'react';
import { Chart } from './chart.tsx';
import { formatTime, useAction, usePage } from './context.ts';
import { CutExcerpt, Notice } from './parts.tsx';
import type { Activity, HistoryEntry, Result, Schema, Text } from './protocol.ts';
import { kinds, outcomes, rules, words } from './words.ts';

const pageSize = 10;

export function History({ activity, schema, refresh }: { activity: Activity; schema: Schema; refresh(): void }) {
  const { ask, draft, say } = usePage();
  const [shown, setShown] = React.useState(pageSize);
  const [problem, run] = useAction(refresh);

  async function removePhrase(phrase: string) {
    const result = await ask('removePhrase', { phrase });
    for (const [key, field] of Object.entries(schema.properties)) {
      if (!result.problem && field['x-form'].widget === 'phrases') draft.forget(key, phrase);
    }
    return result;
  }

  return (
    <section className="rg-section" data-testid="history">
      <div className="rg-line">
        <h3>{say(words.history)}</h3>
        <button type="button" className="rg-button" onClick={() => run(ask('clearHistory', {}))}>
          {say(words.clearHistory)}
        </button>
      </div>
      <Notice text={problem} />
      <Chart days={activity.days} />
      {activity.history.length === 0 && <p className="rg-help">{say(words.noHistory)}</p>}
      <ol className="rg-history">
        {activity.history.slice(0, shown).map((entry) => (
          <Entry key={entry.id} entry={entry} removePhrase={removePhrase} refresh={refresh} />
        ))}
      </ol>
      {activity.history.length > shown && (
        <button type="button" className="rg-button" onClick={() => setShown(shown * 3)}>
          {say(words.showMore)}
        </button>
      )}
    </section>
  );
}

interface EntryProps {
  entry: HistoryEntry;
  removePhrase(phrase: string): Promise<Result>;
  refresh(): void;
}

function Entry({ entry, removePhrase, refresh }: EntryProps) {
  const { say, language } = usePage();
  const [problem, run] = useAction(refresh);
  const { phrase, outcome, session } = entry;
  // A record from a newer release may hold a name that this page has no words for.
  const named = (names: Record<string, Text>, id = '') => (names[id] ? say(names[id]) : id);
  return (
    <li data-testid="history-entry">
      <div className="rg-line">
        <span>{[named(kinds, entry.kind), named(rules, entry.rule)].filter(Boolean).join(' · ')}</span>
        {outcome && (
          <span className="rg-badge" data-outcome={outcome}>
            {named(outcomes, outcome)}
          </span>
        )}
      </div>
      <p className="rg-help rg-facts">
        <time dateTime={entry.time}>{formatTime(entry.time, language)}</time>
        {entry.model && <span>{entry.model}</span>}
        {session && (
          <span title={session}>
            {say(words.session)} {session.replace(/^session-/, '').slice(0, 8)}
          </span>
        )}
      </p>
      <p className="rg-reason">{say(entry.reason)}</p>
      <CutExcerpt before={entry.before} after={entry.after} />
      {phrase && (
        // The same button stays after the removal, so that it keeps the keyboard focus.
        <button
          type="button"
          className="rg-link"
          aria-disabled={!entry.listed}
          onClick={() => entry.listed && run(removePhrase(phrase))}
        >
          {say(entry.listed ? words.removePhrase(phrase) : words.phraseRemoved(phrase))}
        </button>
      )}
      <Notice text={problem} />
    </li>
  );
}
