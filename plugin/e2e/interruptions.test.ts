import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { guardLines, HOSTS, startDsh, until } from './testing/dsh.ts';
import { history } from './testing/ledger.ts';
import { POSIX_ONLY } from './testing/processes.ts';
import { answer, sing, THOUGHT } from './testing/script.ts';

const meddler =
  (action, at, skip = 0) =>
  () => [
    {
      insert: [
        { id: 'meddler', name: new URL('testing/meddler.mjs', import.meta.url).href, config: { action, at, skip } },
      ],
    },
  ];
const endings = (dsh) =>
  dsh
    .logs()[0]
    .of('turn/end')
    .map(({ reason }) => reason.kind);

for (const host of HOSTS) {
  describe(`dsh ${host}`, () => {
    for (const at of ['block-end', 'turn-stopping']) {
      test(`Stop at the cut's ${at} wins`, async (t) => {
        const dsh = await startDsh(t, { host, patch: meddler('stop', at), script: [sing(), answer('Too late.')] });
        await dsh.ask();

        assert.deepEqual([dsh.model.requests.length, endings(dsh), dsh.logs()[0].notices], [1, ['aborted'], []]);
        assert.deepEqual(history(dsh), ['cut phrase interrupted']);
      });
    }

    for (const at of ['block-end', 'turn-stopping']) {
      test(`a message steered in at the cut's ${at} runs in place of the resume, which never fires`, async (t) => {
        const dsh = await startDsh(t, { host, patch: meddler('steer', at), script: [sing(), answer('Heard.')] });
        const run = await dsh.ask();

        assert.equal(run.stdout, 'Heard.\n');
        assert.equal(dsh.model.requests.length, 2);
        assert.equal(dsh.model.requests[1].messages.at(-1).text, 'Typed by the user.');
        assert.deepEqual([endings(dsh), dsh.logs()[0].notices], [['completed'], []]);
      });
    }

    test('a queued message waits for the task that was cut, and for one that stopped short', async (t) => {
      const script = [sing(), { parts: [{ think: THOUGHT }] }, answer('The task is done.'), answer('Heard.')];
      const dsh = await startDsh(t, { host, patch: meddler('queue', 'block-end'), script });
      await dsh.ask();

      const heard = dsh.model.requests.map(({ transcript }) => transcript.includes('Typed by the user.'));
      assert.deepEqual(
        [heard, endings(dsh)],
        [
          [false, false, false, true],
          ['completed', 'completed'],
        ],
      );
    });

    for (const action of ['steer', 'stop']) {
      test(`${action} drops a planned compaction`, async (t) => {
        const patch = meddler(action, 'turn-stopping', 1);
        const dsh = await startDsh(t, {
          host,
          patch,
          settings: { maxResumes: 1 },
          script: [sing(), sing(), answer('Heard.')],
        });
        const run = await dsh.ask();

        assert.match(guardLines(run).at(-1), /compacting/);
        assert.deepEqual([dsh.model.compactions, dsh.logs()[0].of('compaction/start')], [[], []]);
      });
    }

    test('a connection that breaks mid-stream is retried by dsh, and the retry is guarded', async (t) => {
      const broken = { parts: [{ think: `${THOUGHT}Let me go.\n` }, { drop: true }] };
      const dsh = await startDsh(t, { host, script: [broken, sing(), answer('Done.')] });
      const run = await dsh.ask();

      assert.deepEqual([run.stdout, guardLines(run).length, endings(dsh)], ['Done.\n', 1, ['completed']]);
      assert.deepEqual(dsh.model.requests[1].body.messages, dsh.model.requests[0].body.messages);
    });

    test('reasoning that loops after some visible text is cut, and the text stays', async (t) => {
      const reply = { parts: [{ think: 'First a word to the user.' }, { say: 'Looking now.' }, ...sing().parts] };
      const dsh = await startDsh(t, { host, script: [reply, answer('Done.')] });
      const run = await dsh.ask();

      assert.equal(run.stdout, 'Done.\n');
      const { transcript } = dsh.model.requests[1];
      assert.match(transcript, /First a word to the user\..*Looking now\./s);
      assert.doesNotMatch(transcript, /Let me go/);
    });
  });
}

test('a session that dsh disposes mid-stream is left whole, and reopens', POSIX_ONLY, async (t) => {
  const shutDown = async () => {
    await until('dsh has the thought', () => running.stderr.includes(THOUGHT));
    running.child.kill('SIGTERM');
    await running.exited;
  };
  const dsh = await startDsh(t, { script: [{ parts: [{ think: THOUGHT }, { wait: shutDown }] }, answer('Reopened.')] });
  const running = dsh.start('--profile', 'headless', 'Fix the build.');
  await running.exited;

  assert.deepEqual([guardLines(running), history(dsh)], [[], []]);
  assert.equal((await dsh.ask('Go on.', '--session-id', dsh.logs()[0].id)).stdout, 'Reopened.\n');
});
