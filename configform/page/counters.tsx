import * as React from 'react';
import { formatTime, useAction, usePage } from './context.ts';
import { Notice } from './parts.tsx';
import type { Activity } from './protocol.ts';
import { otherCounts, words } from './words.ts';

// These come only from settings that are off by default, so a zero would be noise.
const shownOnceCounted = ['limit', 'observed'];

export function Counters({ activity: { counts, since }, refresh }: { activity: Activity; refresh(): void }) {
  const { ask, say, language } = usePage();
  const [problem, run] = useAction(refresh);
  const others = Object.entries(otherCounts).filter(([kind]) => counts[kind] || !shownOnceCounted.includes(kind));
  return (
    <div className="rg-counters">
      <div className="rg-line">
        <dl>
          <div>
            <dt>{say(words.interceptions)}</dt>
            <dd data-testid="interception-count">{counts.cut ?? 0}</dd>
          </div>
          {others.map(([kind, label]) => (
            <div key={kind}>
              <dt>{say(label)}</dt>
              <dd data-testid={`${kind}-count`}>{counts[kind] ?? 0}</dd>
            </div>
          ))}
        </dl>
        <button type="button" className="rg-button" onClick={() => run(ask('resetCounter', {}))}>
          {say(words.resetCounter)}
        </button>
      </div>
      {since && <p className="rg-help">{say(words.since(formatTime(since, language)))}</p>}
      <Notice text={problem} />
    </div>
  );
}
