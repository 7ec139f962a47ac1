import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { guardLines, HOSTS, MAIN_HOST, startDsh } from './testing/dsh.ts';
import { answer, bash, sing, THOUGHT } from './testing/script.ts';

for (const host of HOSTS) {
  describe(`dsh ${host}`, () => {
    test('a singing model is cut, and the same turn goes on to its tool call and answer', async (t) => {
      const dsh = await startDsh(t, { host, script: [sing(), bash('echo marker-42'), answer('The build is fixed.')] });
      const run = await dsh.ask();

      assert.deepEqual([run.code, run.stdout], [0, 'The build is fixed.\n'], run.stderr);
      assert.equal(guardLines(run).length, 1, run.stderr);
      assert.match(run.stderr, /^\[Repeat Guard\] cut \(phrase\) in .*Let me go\..*; resuming$/m);

      const [sung, resumed, last] = dsh.model.requests;
      assert.equal(dsh.model.requests.length, 3);
      assert.equal(await sung.aborted, true);
      assert.deepEqual(resumed.body.messages.slice(0, -2), sung.body.messages);
      const [kept, steer] = resumed.messages.slice(-2);
      assert.equal(kept.reasoning?.trim(), THOUGHT.trim());
      assert.equal(steer.role, 'user');
      assert.doesNotMatch(resumed.transcript, /Let me go/);
      assert.match(last.messages.at(-1).text, /marker-42/);

      const [log] = dsh.logs();
      assert.deepEqual(log.of('turn/end'), [{ turn: 1, reason: { kind: 'completed' } }]);
      assert.equal(log.notices.length, 1);
      const { summary, ...source } = log.notices[0].source;
      assert.match(summary, /\w/);
      assert.deepEqual(
        source,
        host === MAIN_HOST
          ? { kind: 'plugin:dsh-repeat-guard-go', form: 'notice' }
          : { kind: 'plugin', plugin: 'dsh-repeat-guard-go', form: 'notice' },
      );
    });
  });
}
