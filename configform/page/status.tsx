import * as React from 'react';
import type { Status } from './connection.ts';
import { formatNumber, formatTime, useAction, usePage } from './context.ts';
import { ConfirmButton, Figures, Marked, Notice } from './parts.tsx';
import type { Activity, GuardState, Text } from './wire.ts';

export const stateNames: Record<Status['state'], Text> = {
  guarding: { en: 'Guarding', zh: '守护中' },
  observing: { en: 'Observing only', zh: '仅观察' },
  off: { en: 'Off', zh: '已关闭' },
  starting: { en: 'Starting; not guarding yet', zh: '正在启动，尚未守护' },
  down: { en: 'Engine down; not guarding', zh: '引擎已停止，未在守护' },
  unreachable: { en: 'Status unknown: dsh does not answer', zh: '状态未知：dsh 没有响应' },
};

export function StatusCard({ status, activity }: { status?: Status; activity?: Activity }) {
  const { say } = usePage();
  const { state, byState, engineVersion, dshVersion, reason, warnings } = status ?? {};
  const versions = [
    engineVersion && say({ en: `Engine ${engineVersion}`, zh: `引擎 ${engineVersion}` }),
    dshVersion && `dsh ${dshVersion}`,
  ];
  const name = byState ? { en: 'Differs by model', zh: '因模型而异' } : state && stateNames[state];
  return (
    <>
      <div className="rg-card">
        <div className="rg-status" data-testid="guard-status" data-state={state} role="status">
          <div className="rg-line rg-wrap">
            <span className="rg-line rg-state">{say(name ?? { en: 'Checking…', zh: '正在检查…' })}</span>
            <span className="rg-help">{versions.filter(Boolean).join(' · ')}</span>
          </div>
          {Object.entries(byState ?? {}).map(([state, models]) => {
            const { en, zh } = stateNames[state as GuardState];
            return (
              <p key={state} className="rg-reason">
                {say({ en: `${en}: ${models.en}`, zh: `${zh}：${models.zh}` })}
              </p>
            );
          })}
          {reason && (
            <p className="rg-reason">
              <Marked text={reason} />
            </p>
          )}
        </div>
        {activity && <Counters activity={activity} />}
      </div>
      {warnings?.map((warning) => (
        <Notice key={warning.en} text={warning} />
      ))}
    </>
  );
}

function Counters({ activity: { counters, since } }: { activity: Activity }) {
  const { ask, say, language } = usePage();
  const [problem, run] = useAction();
  const time = since && formatTime(since, language);
  return (
    <div className="rg-entry rg-counters">
      <div className="rg-line rg-wrap">
        <Figures figures={counters.map((counter) => ({ ...counter, value: formatNumber(counter.count) }))} />
        <ConfirmButton
          text={{ en: 'Reset counter', zh: '计数清零' }}
          warning={{
            en: 'These counts go back to zero. The history and the settings stay.',
            zh: '这些计数将归零，历史和设置不受影响。',
          }}
          yes={{ en: 'Reset', zh: '清零' }}
          act={() => run(ask('resetCounter', {}))}
        />
      </div>
      {time && <p className="rg-help">{say({ en: `Since ${time}`, zh: `自 ${time} 起` })}</p>}
      <Notice text={problem} />
    </div>
  );
}
