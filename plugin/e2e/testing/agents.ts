// Runs one set of cases against every agent.

import { describe } from 'node:test';
import { HOSTS, type Host, MAIN_HOST, type Options, startDsh } from './dsh.ts';
import { startPi } from './pi.ts';
import type { Agent, Test } from './scratch.ts';

/** pi ignores the options that only dsh has. */
export type Start = (t: Test, options: Options) => Promise<Agent>;
type Cases = (start: Start, host: Host | 'pi') => void;

function describeOn(hosts: readonly Host[], cases: Cases): void {
  for (const host of hosts)
    describe(`dsh ${host}`, () => cases((t, options) => startDsh(t, { ...options, host }), host));
  describe('pi', () => cases(startPi, 'pi'));
}

export const onEachAgent = (cases: Cases): void => describeOn([MAIN_HOST], cases);

/** The oldest dsh too: for cases that rest on how a host streams, stores or resumes. */
export const onEachHost = (cases: Cases): void => describeOn(HOSTS, cases);
