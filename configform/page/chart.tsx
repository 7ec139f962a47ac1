import * as React from 'react';
import { formatNumber, usePage } from './context.ts';
import type { Day, Recovery, Text } from './wire.ts';

const chartDays = 14;

/** When each of the chart's days begins, and the last one ends, in the browser's time zone. */
export function lastDays(): string[] {
  const now = new Date();
  return Array.from({ length: chartDays + 1 }, (_, index) =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() + index + 1 - chartDays).toISOString(),
  );
}

/** Rounded down, so that 100% means all of them. */
const percent = (part: number, whole: number) => `${Math.floor((100 * part) / whole)}%`;

/** Cuts by day. The solid part of a bar is those that recovered. */
export function Chart({ days }: { days: Day[] }) {
  const { say, language } = usePage();
  const highest = Math.max(...days.map((day) => day.times));
  if (highest <= 0) return null;

  const recovered = days.reduce((sum, day) => sum + day.recovered, 0);
  const known = days.reduce((sum, day) => sum + day.known, 0);
  const [share, part, whole] = [percent(recovered, known), formatNumber(recovered), formatNumber(known)];
  return (
    <figure className="rg-card rg-chart" data-testid="chart">
      <figcaption className="rg-line rg-wrap">
        <span>{say({ en: `Cuts in the last ${days.length} days`, zh: `最近 ${days.length} 天的打断` })}</span>
        <span className="rg-help rg-legend">
          {known > 0 &&
            say({
              en: `${share} recovered (${part} of ${whole} with a known outcome)`,
              zh: `恢复率 ${share}（已知结果 ${whole} 次，已恢复 ${part} 次）`,
            })}
        </span>
      </figcaption>
      <div className="rg-days">
        {days.map(({ start, times, recovered }) => {
          const date = new Date(start).toLocaleDateString(language, { month: 'numeric', day: 'numeric' });
          const detail = say({
            en: `${date}: ${times} cut, ${recovered} recovered`,
            zh: `${date}：打断 ${times} 次，已恢复 ${recovered} 次`,
          });
          return (
            <div key={start} role="img" aria-label={detail} title={detail}>
              {times > 0 && times}
              <span className="rg-bar" style={{ height: `${(48 * times) / highest}px` }}>
                <span style={{ height: percent(recovered, times || 1) }} />
              </span>
              <span className="rg-date">{date}</span>
            </div>
          );
        })}
      </div>
    </figure>
  );
}

/** How often real progress followed, and what that cost, for each model or each remedy. */
export function RecoveryTable({ heading, rows }: { heading: Text; rows: Recovery[] }) {
  const { say } = usePage();
  if (rows.length === 0) return null;
  const columns: Text[] = [
    heading,
    { en: 'Times', zh: '次数' },
    { en: 'Recovered', zh: '已恢复' },
    { en: 'Extra requests', zh: '额外请求' },
  ];
  return (
    <table className="rg-table" aria-label={say(heading)}>
      <thead>
        <tr>
          {columns.map((name) => (
            <th key={name.en} scope="col">
              {say(name)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ id, name, times, recovered, known, requests }) => (
          <tr key={id}>
            <th scope="row">{say(name)}</th>
            <td>{formatNumber(times)}</td>
            <td>{known > 0 ? `${formatNumber(recovered)} / ${formatNumber(known)}` : '–'}</td>
            <td>{requests > 0 ? formatNumber(requests) : '–'}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
