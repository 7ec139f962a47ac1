import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { HOSTS, startDsh } from './testing/dsh.ts';
import { history } from './testing/ledger.ts';
import { answer, bash, call, sing, times } from './testing/script.ts';

const read = (file_path) => call('read', { file_path });
const grep = (pattern) => call('grep', { pattern });
/** A changed description hides the repeat from dsh's own reminder. */
const sameCommand = (_request, n) => bash('cat a.txt', `Attempt ${n}`);

async function play(t, script, options = {}) {
  const dsh = await startDsh(t, { script: Array.isArray(script) ? [...script, answer('Done.')] : script, ...options });
  for (const name of ['a', 'b', 'c']) writeFileSync(join(dsh.workspace, `${name}.txt`), `${name} is 0\n`);
  const run = await dsh.ask();
  assert.equal(run.code, run.stdout.startsWith('[Repeat Guard]') ? 1 : 0, run.stderr);
  const [log] = dsh.logs();
  const notes = log.notices.map(({ content }) => content[0].text);
  return { dsh, run, log, notes, rules: history(dsh).map((row) => row.split(' ').slice(0, 2).join(' ')) };
}

const SPINNING = {
  repeat: [read('a.txt'), grep('is'), read('a.txt'), grep('b is'), read('a.txt')],
  'futile-retry': times(2, () => bash('echo broken; exit 3')),
  'no-progress': times(16, (n) => grep(`absent${n}`)),
  oscillation: times(3, () => [bash('touch x; echo on'), bash('rm x; echo off')]).flat(),
  polling: times(6, () => call('job_list', {})),
};

for (const [rule, script] of Object.entries(SPINNING)) {
  test(`${rule} gets a note that reaches the model with the result`, async (t) => {
    const { dsh, notes, rules } = await play(t, script);
    assert.equal(rules[0], `note ${rule}`);
    assert.match(notes[0], /^\[Repeat Guard\]/);
    assert.ok(dsh.model.requests.at(-1).transcript.includes(notes[0]));
  });
}

test('healthy work stays silent', async (t) => {
  const edit = (n) => call('edit', { file_path: 'a.txt', old_string: `is ${n}`, new_string: `is ${n + 1}` });
  const { log, rules } = await play(t, [
    { parts: ['a.txt', 'b.txt', 'c.txt'].flatMap((file) => read(file).parts) },
    ...times(4, (n) => [edit(n), bash('echo 1 test failed; exit 1')]).flat(),
    ...times(6, (n) => edit(n + 4)),
    ...['a', 'b', 'c'].flatMap((name) => [grep(`${name} is`), read(`${name}.txt`)]),
  ]);
  assert.deepEqual(rules, []);
  assert.doesNotMatch(JSON.stringify(log.of('tool/result')), /"isError":true/);
});

for (const host of HOSTS) {
  describe(`dsh ${host}`, () => {
    test('three notes, then the 10th call is refused, and hammering ends the turn', async (t) => {
      const { dsh, run, rules } = await play(t, sameCommand, { host, settings: { compactBeforeGivingUp: false } });
      assert.deepEqual(rules, [...Array(3).fill('note repeat'), ...Array(3).fill('refusal repeat'), 'limit repeat']);
      assert.match(dsh.model.requests[9].messages.at(-1).text, /^a is 0/);
      assert.match(dsh.model.requests[10].messages.at(-1).text, /^Error: \[Repeat Guard\]/);
      assert.equal(dsh.model.requests.length, 12);
      assert.match(run.stdout, /^\[Repeat Guard\] .*refused 3 times/);
    });

    test("no note is added to a call that dsh's own reminder speaks on", async (t) => {
      const { log, notes } = await play(
        t,
        times(3, () => bash('cat a.txt')),
        { host },
      );
      assert.match(JSON.stringify(log.of('user/message')), /repeat-tool-reminder/);
      assert.deepEqual(notes, []);
    });
  });
}

test('sing, poll, sing, poll ends', async (t) => {
  const { run } = await play(t, (_request, n) => (n % 2 ? call('job_list', {}) : sing()), {
    settings: { refuseAfter: 0 },
  });
  assert.match(run.stdout, /^\[Repeat Guard\] .*kept looping/);
});

for (const [name, settings, recorded] of [
  ['refuseAfter 0 only reminds', { refuseAfter: 0 }, [...Array(3).fill('note repeat'), 'note stuck']],
  ['an exempt tool is left alone', { exemptTools: ['ba*', 'pw*'] }, []],
  [
    'observe mode only records',
    { mode: 'observe', maxSteps: 11 },
    [...Array(3).fill('note repeat'), 'refusal repeat', 'limit max-steps', 'note stuck'],
  ],
]) {
  test(name, async (t) => {
    const { run, log, notes, rules } = await play(
      t,
      times(13, (n) => sameCommand(undefined, n)),
      { settings },
    );
    assert.deepEqual([run.stdout, rules], ['Done.\n', recorded]);
    assert.equal(notes.length, settings.mode ? 0 : recorded.length);
    assert.doesNotMatch(JSON.stringify(log.of('tool/result')), /Repeat Guard/);
  });
}

for (const limit of ['maxSteps', 'maxFailures']) {
  test(`${limit} ends the turn with an explanation, and no further request`, async (t) => {
    const { dsh, run } = await play(t, (_request, n) => bash(`echo ${n}; exit 1`), { settings: { [limit]: 3 } });
    assert.match(run.stdout, new RegExp(`^\\[Repeat Guard\\] .* 3 \\(${limit}\\)`));
    assert.equal(dsh.model.requests.length, 3);
  });
}

test('calls with an argument as long as the output limit allows are compared too', async (t) => {
  const huge = call('read', { file_path: 'missing.txt', padding: 'x'.repeat(1 << 20) });
  const patch = () => [{ id: 'compaction-basic', disabled: true }];
  const { rules } = await play(t, [huge, huge], { patch, settings: { guardArguments: false } });
  assert.deepEqual(rules, ['note futile-retry']);
});
