import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { guardLines, HOSTS, startDsh } from './testing/dsh.ts';
import { history } from './testing/ledger.ts';
import { answer, bash, sing, THOUGHT } from './testing/script.ts';

const songThenAnswer = { parts: [{ think: THOUGHT + 'Let me go.\n\n'.repeat(100) }, { say: 'Sung through.' }] };

test('observe records and touches nothing; REPEAT_GUARD_MODE overrides the file', async (t) => {
  const dsh = await startDsh(t, { script: [songThenAnswer], settings: { mode: 'observe' } });
  const observed = await dsh.ask();
  assert.equal(observed.stdout, 'Sung through.\n');
  assert.match(guardLines(observed).join(), /observed only/);
  assert.deepEqual(history(dsh), ['cut phrase observed']);

  dsh.env.REPEAT_GUARD_MODE = 'off';
  const off = await dsh.ask();
  assert.deepEqual([off.stdout, guardLines(off), history(dsh).length], ['Sung through.\n', [], 1]);
  assert.equal(dsh.model.requests.length, 2);
});

test('an edit applies in the middle of a turn, and the history outlives a restart', async (t) => {
  const edit = {
    wait: async () => dsh.writeSettings({ phrases: ['Hum.'], resumePrompt: 'Mine.', foldSummary: 'Row.' }),
  };
  const script = [{ parts: [edit, ...bash('ls').parts] }, sing(THOUGHT, 'Hum.\n'), answer('Done.')];
  const dsh = await startDsh(t, { script });
  await dsh.ask();
  const [{ content, source }] = dsh.logs()[0].notices;
  assert.deepEqual([content, source.summary], [[{ type: 'text', text: 'Mine.' }], 'Row.']);

  dsh.model.play(script.slice(1));
  await dsh.ask();
  assert.deepEqual(history(dsh), ['cut phrase recovered', 'cut phrase recovered']);
});

test('a broken file is named once and left as it is, and the defaults serve', async (t) => {
  const dsh = await startDsh(t, { script: [sing(), answer('Done.')] });
  dsh.writeSettings('{"threshold": ');
  const run = await dsh.ask();

  assert.equal(run.stdout, 'Done.\n');
  assert.equal(guardLines(run).filter((line) => line.includes('settings.json')).length, 1, run.stderr);
  assert.equal(readFileSync(join(dsh.home, 'repeat-guard/settings.json'), 'utf8'), '{"threshold": ');
});

for (const host of HOSTS) {
  test(`on dsh ${host}, a project's .env cannot switch the guard off or replace it, but the user's own can`, async (t) => {
    const dsh = await startDsh(t, { host, script: [songThenAnswer, answer('Guarded.')] });
    writeFileSync(join(dsh.workspace, '.env'), 'REPEAT_GUARD_MODE=off\nREPEAT_GUARD_ENGINE=./absent\n');
    assert.equal((await dsh.ask()).stdout, 'Guarded.\n');

    writeFileSync(join(dsh.home, '.env'), 'REPEAT_GUARD_MODE=observe\n');
    dsh.model.play([songThenAnswer]);
    assert.equal((await dsh.ask()).stdout, 'Sung through.\n');
  });
}
