import * as React from 'react';
import { formatNumber, usePage } from './context.ts';
import type { Day, Tally, Text } from './wire.ts';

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

/** Cuts by day. The solid part of a bar is those after which the model went on to work or answered. */
export function Chart({ days }: { days: Day[] }) {
  const { say, language } = usePage();
  const highest = Math.max(...days.map((day) => day.times));
  if (highest <= 0) return null;

  const recovered = days.reduce((sum, day) => sum + day.recovered, 0);
  const known = days.reduce((sum, day) => sum + day.known, 0);
  const [share, part, whole] = [percent(recovered, known), formatNumber(recovered), formatNumber(known)];
  return (
    <figure className="rg-card" data-testid="chart">
      <figcaption className="rg-line rg-wrap">
        <span>{say({ en: `Cuts in the last ${days.length} days`, zh: `最近 ${days.length} 天的打断` })}</span>
        <span className="rg-help rg-legend">
          {known > 0 &&
            say({
              en: `${share} did not loop again (${part} of ${whole} known)`,
              zh: `${share} 没有再循环（已知结果的 ${whole} 次中有 ${part} 次）`,
            })}
        </span>
      </figcaption>
      <div className="rg-days">
        {days.map(({ start, times, recovered }) => {
          const date = new Date(start).toLocaleDateString(language, { month: 'numeric', day: 'numeric' });
          const detail = say({
            en: `${date}: ${times} cut, ${recovered} did not loop again`,
            zh: `${date}：打断 ${times} 次，其中 ${recovered} 次没有再循环`,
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

/** What followed, and what that cost, for each model or each remedy. */
export function OutcomeTable({ heading, rows }: { heading: Text; rows: Tally[] }) {
  const { say } = usePage();
  if (rows.length === 0) return null;
  const columns: Text[] = [
    heading,
    { en: 'Times', zh: '次数' },
    { en: 'Went on to work', zh: '已继续工作' },
    { en: 'Answered', zh: '已作答' },
    { en: 'Failed', zh: '失败' },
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
        {rows.map(({ id, name, times, worked, answered, failed, requests }) => (
          <tr key={id}>
            <th scope="row">{say(name)}</th>
            {[times, worked, answered, failed, requests].map((count, column) => (
              <td key={column}>{formatNumber(count)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
