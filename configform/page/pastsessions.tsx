import * as React from 'react';
import { formatNumber, formatTime, useAction, useAnswer, usePage } from './context.ts';
import { Button, Figures, Notice, OfferButton } from './parts.tsx';
import type { PastReport, PastSession, Text } from './wire.ts';

/** Runs `scan` in the engine, which goes on while Settings is closed. */
export function PastSessions() {
  const { ask, say } = usePage();
  const [problem, run] = useAction();
  const scan = useAnswer('scan', {});
  const { running, done = 0, total = 0 } = scan ?? {};
  const progress = say(
    total > 0
      ? { en: `Read ${done} of ${total} sessions`, zh: `已读取 ${done} / ${total} 个会话` }
      : { en: 'Looking for sessions…', zh: '正在查找会话…' },
  );
  return (
    <section className="rg-section" data-testid="past-sessions">
      <div className="rg-line rg-wrap">
        <h3>{say({ en: 'Past sessions', zh: '过往会话' })}</h3>
        <Button
          text={running ? { en: 'Stop', zh: '停止' } : { en: 'Check my past sessions', zh: '检查我的过往会话' }}
          act={() => run(ask(running ? 'stopScan' : 'startScan', {}))}
        />
      </div>
      <p className="rg-help" role="status">
        {running
          ? progress
          : say({
              en: 'Reads the sessions that dsh keeps on this computer, and shows where they spun. It changes nothing and sends nothing.',
              zh: '读取 dsh 保存在本机的会话，看看哪些地方在原地打转。不会改动或发送任何内容。',
            })}
      </p>
      {running && <progress aria-label={progress} value={total ? done : undefined} max={total} />}
      <Notice text={problem} />
      {scan?.report && <Report report={scan.report} />}
    </section>
  );
}

function duration(ms: number): Text {
  const [seconds, minutes] = [Math.round(ms / 1000), Math.round(ms / 60_000)];
  if (seconds < 120) return { en: `${seconds} s`, zh: `${seconds} 秒` };
  const hours = (minutes / 60).toFixed(1);
  return minutes < 120 ? { en: `${minutes} min`, zh: `${minutes} 分钟` } : { en: `${hours} h`, zh: `${hours} 小时` };
}

function Report({ report }: { report: PastReport }) {
  const { say, language } = usePage();
  const waste = ({ loopChars, loopCalls, loopMs }: PastReport | PastSession) => [
    { id: 'chars', name: { en: 'Characters in loops', zh: '循环中的字符' }, value: formatNumber(loopChars) },
    { id: 'calls', name: { en: 'Wasted calls', zh: '浪费的调用' }, value: formatNumber(loopCalls) },
    { id: 'time', name: { en: 'Time lost', zh: '浪费的时间' }, value: say(duration(loopMs)) },
  ];
  const sessions = {
    id: 'sessions',
    name: { en: 'Sessions read', zh: '读取的会话' },
    value: formatNumber(report.sessions),
  };
  return (
    <div className="rg-card rg-stack">
      <Figures figures={[sessions, ...waste(report)]} />
      {report.problems.map((problem) => (
        <Notice key={problem.en} text={problem} />
      ))}
      {report.sessions > 0 && (
        <h4>
          {say(
            report.worst.length > 0
              ? { en: 'Worst sessions', zh: '最严重的会话' }
              : { en: 'Nothing spun in these sessions.', zh: '这些会话中没有发现原地打转。' },
          )}
        </h4>
      )}
      {report.worst.map((session, rank) => (
        <div key={rank} data-testid="worst-session">
          <p>{session.title || session.id}</p>
          <p className="rg-reason rg-facts">
            <span>{say({ en: `Findings ${session.findings}`, zh: `发现的问题 ${session.findings}` })}</span>
            {waste(session).map(
              ({ id, name, value }) => !value.startsWith('0') && <span key={id}>{`${say(name)} ${value}`}</span>,
            )}
          </p>
          <p className="rg-help rg-facts">
            {session.time && <time dateTime={session.time}>{formatTime(session.time, language)}</time>}
            <span>
              <code>{session.id}</code>
            </span>
          </p>
        </div>
      ))}
      {report.phrases.length > 0 && <h4>{say({ en: 'Suggested phrases', zh: '建议添加的短句' })}</h4>}
      {report.phrases.map((offer) => (
        <OfferButton key={offer.subject} offer={offer} />
      ))}
    </div>
  );
}
