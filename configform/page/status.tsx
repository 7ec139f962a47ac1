import * as React from 'react';
import { usePage } from './context.ts';
import { Notice } from './parts.tsx';
import type { Status } from './protocol.ts';
import { states, words } from './words.ts';

export type ShownStatus = Omit<Status, 'state'> & { state: keyof typeof states };

export function StatusCard({ status, children }: { status: ShownStatus; children: React.ReactNode }) {
  const { say } = usePage();
  const versions = [
    status.engineVersion && `${say(words.engine)} ${status.engineVersion}`,
    status.dshVersion && `dsh ${status.dshVersion}`,
  ];
  return (
    <>
      <div className="rg-card">
        <div className="rg-status" data-testid="guard-status" data-state={status.state} role="status">
          <div className="rg-line">
            <span className="rg-state">{say(states[status.state])}</span>
            <span className="rg-help">{versions.filter(Boolean).join(' · ')}</span>
          </div>
          {status.reason && <p className="rg-reason">{say(status.reason)}</p>}
        </div>
        {children}
      </div>
      {status.warnings.map((warning) => (
        <Notice key={warning.en} text={warning} />
      ))}
    </>
  );
}
