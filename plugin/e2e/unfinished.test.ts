import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { HOSTS, startDsh } from './testing/dsh.ts';
import { history } from './testing/ledger.ts';
import { answer, bash, THOUGHT } from './testing/script.ts';

const onlyThought = { parts: [{ think: THOUGHT }] };
const outOfRoom = { ...onlyThought, atOutputLimit: true };
const ending = (dsh) => dsh.logs()[0].of('turn/end')[0].reason.kind;

for (const host of HOSTS) {
  describe(`dsh ${host}`, () => {
    test('steps with reasoning only are continued, past the output limit too, to the end of the work', async (t) => {
      const dsh = await startDsh(t, { host, script: [onlyThought, outOfRoom, bash('ls'), answer('Done.')] });
      const run = await dsh.ask();

      assert.deepEqual([run.code, run.stdout, ending(dsh)], [0, 'Done.\n', 'completed']);
      assert.deepEqual(history(dsh), ['continuation unfinished looped-again', 'continuation output-limit recovered']);
    });
  });
}

test('reasoning that fills the output limit twice gets a step without thinking, and then an ending', async (t) => {
  const dsh = await startDsh(t, { script: ({ thinks }) => (thinks ? outOfRoom : { parts: [{ say: 'Done.' }] }) });
  const rescued = await dsh.ask();
  assert.deepEqual([rescued.code, rescued.stdout, dsh.model.requests.length], [0, 'Done.\n', 3]);

  dsh.model.play([outOfRoom]);
  const ended = await dsh.ask();
  assert.deepEqual([ended.code, dsh.model.requests.length], [1, 6]);
  assert.match(ended.stdout, /^\[Repeat Guard\] .*output limit/);
});

test('a tool call broken off by the output limit is not made to run', async (t) => {
  const dsh = await startDsh(t, {
    script: [{ parts: [{ think: THOUGHT }, ...bash('echo 1').parts], atOutputLimit: true }],
  });
  await dsh.ask();
  assert.deepEqual([dsh.model.requests.length, ending(dsh), dsh.logs()[0].of('tool/call')], [1, 'max-tokens', []]);
});

test('continuations spend the budget of the cuts, and have their own switch', async (t) => {
  const dsh = await startDsh(t, { script: [onlyThought], settings: { maxResumes: 2, compactBeforeGivingUp: false } });
  assert.match((await dsh.ask()).stdout, /^\[Repeat Guard\] .*kept stopping/);
  assert.equal(dsh.model.requests.length, 3);

  dsh.writeSettings({ continueUnfinished: false });
  assert.deepEqual([(await dsh.ask()).stdout, dsh.model.requests.length], ['\n', 4]);
});

test('a question to the user is not continued', async (t) => {
  const dsh = await startDsh(t, { script: [answer('Which parser do you mean?')] });
  await dsh.ask();
  assert.deepEqual([dsh.model.requests.length, history(dsh)], [1, []]);
});
