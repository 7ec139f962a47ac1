import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { onEachAgent, onEachHost } from './testing/agents.ts';
import { startDsh } from './testing/dsh.ts';
import { history } from './testing/ledger.ts';
import { answer, bash, call, sing, times, write } from './testing/script.ts';

const read = (file_path) => call('read', { file_path });
const grep = (pattern) => call('grep', { pattern });
/** A changed description hides the repeat from dsh's own reminder. */
const sameCommand = (_request, n) => bash('cat a.txt', `Attempt ${n}`);

async function play(start, t, script, options = {}) {
  const agent = await start(t, { script: Array.isArray(script) ? [...script, answer('Done.')] : script, ...options });
  for (const name of ['a', 'b', 'c']) writeFileSync(join(agent.workspace, `${name}.txt`), `${name} is 0\n`);
  const run = await agent.ask();
  assert.equal(run.code, run.stdout.startsWith('[Repeat Guard]') ? 1 : 0, run.stderr);
  const results = agent.model.requests
    .at(-1)
    .messages.filter(({ role }) => role === 'tool')
    .map(({ text }) => text);
  return {
    agent,
    run,
    results,
    notes: agent.notices(),
    rules: history(agent).map((row) => row.split(' ').slice(0, 2).join(' ')),
  };
}

const SPINNING = {
  repeat: [read('a.txt'), grep('is'), read('a.txt'), grep('b is'), read('a.txt')],
  'futile-retry': times(2, () => bash('echo broken; exit 3')),
  'no-progress': times(16, (n) => grep(`absent${n}`)),
  oscillation: times(3, () => [bash('touch x; echo on'), bash('rm x; echo off')]).flat(),
  rewriting: times(30, (n) => write('letter.txt', `Dear neighbour, this is draft ${n} about the hedge.`)),
};

onEachAgent((start) => {
  for (const [rule, script] of Object.entries(SPINNING)) {
    test(`${rule} gets a note that reaches the model with the result`, async (t) => {
      const { agent, notes, rules } = await play(start, t, script);
      assert.equal(rules[0], `note ${rule}`);
      assert.match(notes[0], /^\[Repeat Guard\]/);
      assert.ok(agent.model.requests.at(-1).transcript.includes(notes[0]));
    });
  }

  test('healthy work stays silent', async (t) => {
    const edit = (n) => call('edit', { file_path: 'a.txt', old_string: `is ${n}`, new_string: `is ${n + 1}` });
    const { agent, results, rules } = await play(start, t, [
      { parts: ['a.txt', 'b.txt', 'c.txt'].flatMap((file) => read(file).parts) },
      ...times(4, (n) => [edit(n), bash('echo 1 test failed; exit 1')]).flat(),
      ...times(6, (n) => edit(n + 4)),
      ...['a', 'b', 'c'].flatMap((name) => [grep(`${name} is`), read(`${name}.txt`)]),
    ]);
    assert.deepEqual(rules, []);
    assert.deepEqual(
      results.filter((text) => /^Error|Repeat Guard/.test(text)),
      [],
    );
    assert.equal(readFileSync(join(agent.workspace, 'a.txt'), 'utf8'), 'a is 10\n');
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
      const { run, results, notes, rules } = await play(
        start,
        t,
        times(13, (n) => sameCommand(undefined, n)),
        { settings },
      );
      assert.deepEqual([run.stdout, rules], ['Done.\n', recorded]);
      assert.equal(notes.length, settings.mode ? 0 : recorded.length);
      assert.doesNotMatch(results.join('\n'), /Repeat Guard/);
    });
  }

  for (const limit of ['maxSteps', 'maxFailures']) {
    test(`${limit} ends the turn with an explanation, and no further request`, async (t) => {
      const { agent, run } = await play(start, t, (_request, n) => bash(`echo ${n}; exit 1`), {
        settings: { [limit]: 3 },
      });
      assert.match(run.stdout, new RegExp(`^\\[Repeat Guard\\] .* 3 \\(${limit}\\)`));
      assert.equal(agent.model.requests.length, 3);
    });
  }

  test('calls with an argument as long as the output limit allows are compared too', async (t) => {
    const huge = call('read', { file_path: 'missing.txt', padding: 'x'.repeat(1 << 20) });
    const patch = () => [{ id: 'compaction-basic', disabled: true }];
    const { rules } = await play(start, t, [huge, huge], { patch, settings: { guardArguments: false } });
    assert.deepEqual(rules, ['note futile-retry']);
  });
});

onEachHost((start, host) => {
  test('three notes, then the 10th call is refused, and hammering ends the turn', async (t) => {
    const { agent, run, rules } = await play(start, t, sameCommand, { settings: { compactBeforeGivingUp: false } });
    assert.deepEqual(rules, [...Array(3).fill('note repeat'), ...Array(3).fill('refusal repeat'), 'limit repeat']);
    assert.match(agent.model.requests[9].messages.at(-1).text, /^a is 0/);
    assert.match(agent.model.requests[10].messages.at(-1).text, /^(Error: )?\[Repeat Guard\]/);
    assert.equal(agent.model.requests.length, 12);
    assert.match(run.stdout, /^\[Repeat Guard\] .*refused 3 times/);
  });

  if (host === 'pi') return;
  test("no note is added to a call that dsh's own reminder speaks on", async (t) => {
    const { agent, notes } = await play(
      start,
      t,
      times(3, () => bash('cat a.txt')),
    );
    assert.match(JSON.stringify(agent.logs()[0].of('user/message')), /repeat-tool-reminder/);
    assert.deepEqual(notes, []);
  });
});

test('sing, poll, sing, poll ends', async (t) => {
  const { run } = await play(startDsh, t, (_request, n) => (n % 2 ? call('job_list', {}) : sing()), {
    settings: { refuseAfter: 0 },
  });
  assert.match(run.stdout, /^\[Repeat Guard\] .*kept looping/);
});

test("polling dsh's jobs gets a note", async (t) => {
  const { rules } = await play(
    startDsh,
    t,
    times(6, () => call('job_list', {})),
  );
  assert.equal(rules[0], 'note polling');
});
