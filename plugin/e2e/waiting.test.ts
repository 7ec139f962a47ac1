// What dsh knows of a session's jobs and subagents reaches the engine, on each generation.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { HOSTS, startDsh, until } from './testing/dsh.ts';
import { POSIX_ONLY } from './testing/processes.ts';
import { answer, bash, call } from './testing/script.ts';

const ANNOUNCEMENT = answer('Now I will read the results.');
const isQuestioned = (dsh) => dsh.model.requests.some(({ transcript }) => transcript.includes('[Repeat Guard]'));

for (const host of HOSTS) {
  describe(`dsh ${host}`, () => {
    const job = (command) => call('bash', { command, description: 'Start it', run_in_background: true });

    test('an announcement is not questioned while a job runs, and is once the job is over', POSIX_ONLY, async (t) => {
      const running = await startDsh(t, {
        host,
        script: [job('until [ -e stop ]; do sleep 0.1; done'), ANNOUNCEMENT, answer('Done.')],
      });
      const asked = running.ask();
      await until('the turn has ended', () => running.model.requests[1] && running.logs()[0]?.of('turn/end').length);
      writeFileSync(join(running.workspace, 'stop'), '');
      await asked;

      const over = await startDsh(t, { host, script: [job('true'), bash('sleep 1'), ANNOUNCEMENT] });
      await over.ask();
      assert.deepEqual([isQuestioned(running), isQuestioned(over)], [false, true]);
    });

    test('nor while a subagent runs', async (t) => {
      const parentHasStopped = () =>
        until('the turn has ended', () => dsh.logs().some((log) => log.of('turn/end').length));
      const parent = [call('subagent', { description: 'Check', prompt: 'Child task.' }), ANNOUNCEMENT];
      const script = ({ messages }) =>
        messages.some(({ role, text }) => role === 'user' && text.startsWith('Child task'))
          ? { parts: [{ wait: parentHasStopped }, { say: 'All is well.' }] }
          : (parent.shift() ?? answer('Done.'));
      const dsh = await startDsh(t, { host, script });
      await dsh.ask();
      assert.deepEqual([parent.length, isQuestioned(dsh)], [0, false]);
    });
  });
}
