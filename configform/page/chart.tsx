import * as React from 'react';
import { usePage } from './context.ts';
import type { Day } from './protocol.ts';
import { words } from './words.ts';

/** Interceptions by day. The solid part of a bar is those that recovered. */
export function Chart({ days }: { days: Day[] }) {
  const { say, language } = usePage();
  const highest = Math.max(...days.map((day) => day.cuts));
  if (highest <= 0) return null;

  const recovered = days.reduce((sum, day) => sum + day.recovered, 0);
  const known = days.reduce((sum, day) => sum + day.recovered + day.failed, 0);
  // A bare date parses as midnight UTC.
  const label = (day: Day) =>
    new Date(day.date).toLocaleDateString(language, { month: 'numeric', day: 'numeric', timeZone: 'UTC' });
  return (
    <figure className="rg-card rg-chart" data-testid="chart">
      <figcaption className="rg-line">
        <span>{say(words.byDay(days.length))}</span>
        <span className="rg-help rg-legend">
          {/* Rounded down, so that 100% means all of them. */}
          {known > 0 && say(words.share(Math.floor((100 * recovered) / known), recovered, known))}
        </span>
      </figcaption>
      <div className="rg-days">
        {days.map((day) => {
          const detail = say(words.dayDetail(label(day), day.cuts, day.recovered));
          return (
            <div key={day.date} role="img" aria-label={detail} title={detail}>
              {day.cuts > 0 && day.cuts}
              <span className="rg-bar" style={{ height: `${(48 * day.cuts) / highest}px` }}>
                <span style={{ height: `${(100 * day.recovered) / (day.cuts || 1)}%` }} />
              </span>
              <span className="rg-date">{label(day)}</span>
            </div>
          );
        })}
      </div>
    </figure>
  );
}
