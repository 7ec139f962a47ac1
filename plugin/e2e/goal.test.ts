import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { prose } from '../bridge/testing/host.ts';
import { logIn } from './testing/api.ts';
import { send, startWeb } from './testing/browser.ts';
import { HOSTS, OLDEST_HOST, startDsh, until } from './testing/dsh.ts';
import { SUMMARY } from './testing/model.ts';
import { POSIX_ONLY } from './testing/processes.ts';
import { answer, bash, call, sing } from './testing/script.ts';

const createGoal = call('create_goal', { objective: 'Make the build pass.' });
const bulkyResult = bash('seq 1 1500');
/** dsh accepts only a summary that is smaller than what it replaces. */
const longSong = sing(`${prose(3000)}.\n\n`);
const settings = { maxResumes: 1 };
const phases = (log) => log.of('goal/change').map(({ goal }) => goal.phase);

for (const host of HOSTS) {
  describe(`dsh ${host}`, () => {
    test('a goal has its looped steps compacted once, and is paused when the guard gives up', async (t) => {
      const dsh = await startDsh(t, { host, settings, script: [createGoal, bulkyResult, longSong] });
      const run = await dsh.ask();

      assert.equal(run.code, 1, run.stderr);
      assert.match(run.stdout, /^\[Repeat Guard\] .*\/goal resume/);
      assert.equal(dsh.model.compactions.length, 1);
      assert.deepEqual(
        dsh.model.requests.map(({ transcript }) => transcript.includes(SUMMARY)),
        [false, false, false, false, true],
      );
      const { transcript } = dsh.model.requests.at(-1);
      assert.match(transcript, /Fix the build\..*1499\n1500/s);
      assert.ok(!transcript.includes(prose(100)));
      const [log] = dsh.logs();
      assert.deepEqual(phases(log), ['active', 'paused']);
      assert.deepEqual(log.of('turn/end'), [{ turn: 1, reason: { kind: 'blocked' } }]);
    });

    test('a step limit pauses the goal too', async (t) => {
      const dsh = await startDsh(t, { host, settings: { maxSteps: 2 }, script: [createGoal, bulkyResult] });
      assert.match((await dsh.ask()).stdout, /maxSteps.*\/goal resume/);
      assert.deepEqual([phases(dsh.logs()[0]), dsh.model.requests.length], [['active', 'paused'], 2]);
    });
  });
}

test('in the browser, a paused goal stays paused across a restart of dsh, and resumes when told to', async (t) => {
  const { dsh, server, page } = await startWeb(t, { host: OLDEST_HOST, settings, script: [bulkyResult, longSong] });
  await send(page, '/goal Make the build pass.');
  await page.getByText(/\[Repeat Guard\] This turn was ended/).waitFor();
  assert.deepEqual([dsh.model.requests.length, dsh.model.compactions.length], [4, 1]);

  await server.stop();
  await page.goto((await dsh.web()).url);
  await page
    .getByRole('treeitem')
    .filter({ hasText: /(now|min)$/ })
    .click();
  await page.getByText(/\[Repeat Guard\] This turn was ended/).waitFor();
  assert.equal(dsh.model.requests.length, 4);

  dsh.model.play([answer('Back at work.')]);
  await send(page, '/goal resume');
  await until('the goal has run a round', () => dsh.model.requests.length > 4);
  await page.getByText('Back at work.').first().waitFor();
});

test('a goal that waits for a job is left alone, and goes on when the job reports', POSIX_ONLY, async (t) => {
  const job = call('bash', {
    command: 'until [ -e go ]; do sleep 0.1; done',
    description: 'Render',
    run_in_background: true,
  });
  const waits = [answer('The render is still running.'), answer('渲染还没结束，继续等。')];
  const script = ({ transcript }, n) => {
    if (n === 0) return job;
    if (transcript.includes('finished [status: completed')) return bash('touch uploaded');
    // Twelve rounds that only repeat themselves would have paused a goal with no job.
    if (n === 12) writeFileSync(join(dsh.workspace, 'go'), '');
    return { parts: [{ wait: () => sleep(n < 12 ? 0 : 300) }, ...waits[n % 2].parts] };
  };
  const dsh = await startDsh(t, { profile: 'web', script });
  const { command } = await (await logIn((await dsh.web()).url)).createSession(dsh.workspace);
  await command('/goal Render the film, then upload it.');
  await until('the work after the job is done', () => existsSync(join(dsh.workspace, 'uploaded')));

  const whileWaiting = dsh.model.requests.filter(({ transcript }) => !transcript.includes('finished [status'));
  assert.ok(whileWaiting.length > 12);
  assert.deepEqual([whileWaiting.at(-1).transcript.includes('[Repeat Guard]'), dsh.model.compactions], [false, []]);
});
