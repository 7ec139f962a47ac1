// Steps that stop short of the work or run away inside a call, beside the healthy ones that look like them.

import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { onEachAgent, onEachHost } from './testing/agents.ts';
import { history } from './testing/ledger.ts';
import { guardLines } from './testing/scratch.ts';
import { answer, call, runawayWrite, THOUGHT, times, write } from './testing/script.ts';

const firstStep = write('plan.txt', 'Raise the timeout.');
const readLines = (offset) => call('read', { file_path: 'long.txt', offset, limit: 5 }).parts[0];
const resultsIn = ({ messages }) => messages.filter(({ role }) => role === 'tool').map(({ text }) => text);

async function play(start, t, script, { task, ...options } = {}) {
  const agent = await start(t, { script, ...options });
  writeFileSync(join(agent.workspace, 'long.txt'), times(400, (n) => `row ${n} weighs ${(n * 613) % 997}\n`).join(''));
  const run = await agent.ask(task);
  assert.equal(run.code, 0, run.stderr);
  const has = (name) => existsSync(join(agent.workspace, name));
  return { agent, run, has, requests: agent.model.requests, rules: history(agent).map((row) => row.split(' ')[1]) };
}

const QWEN_CALL = '<tool_call>\n{"name": "write", "arguments": {"file_path": "ran.txt", "content": "x"}}\n</tool_call>';
const DSML_CALL = [
  '<｜DSML｜tool_calls>\n<｜DSML｜invoke name="write">',
  '<｜DSML｜parameter name="file_path" string="true">ran.txt</｜DSML｜parameter>',
  '</｜DSML｜invoke>\n</｜DSML｜tool_calls>',
].join('\n');
const BARE_CALL = '{"name": "write", "arguments": {"file_path": "ran.txt", "content": "x"}}';
const ANNOUNCEMENT = 'The timeout is set in the client. Now let me edit that file:';

onEachAgent((start) => {
  for (const [name, rule, reply] of [
    ['an announced action', 'announced', answer(ANNOUNCEMENT)],
    ['an action announced in Chinese', 'announced', answer('超时写在客户端里。下面我来更新这个文件：')],
    ["a call written in Qwen's markup", 'text-call', answer(QWEN_CALL)],
    ['a call written in DSML', 'text-call', answer(DSML_CALL)],
    ['a call written at the end of the reasoning', 'text-call', { parts: [{ think: THOUGHT + DSML_CALL }] }],
    ['a call written as bare JSON', 'text-call', answer(BARE_CALL)],
    ['a blank reply', 'no-answer', { parts: [{ say: '\n\n' }] }],
    ['a short song in place of an answer', 'no-answer', answer('Let me go.\nOK.\n'.repeat(12))],
  ]) {
    test(`${name} is continued`, async (t) => {
      const { run, rules, has } = await play(start, t, [firstStep, reply, write('client.txt', '30'), answer('Done.')]);
      assert.deepEqual([run.stdout, rules, has('client.txt'), has('ran.txt')], ['Done.\n', [rule], true, false]);
    });
  }

  for (const [name, text, task] of [
    ['an offer', 'The timeout is now 30 s. I can raise the retry count as well if you like.'],
    ['a question', '超时已经改好了。接下来要不要我把重试次数也调高？'],
    ['a hand-over', 'I cannot reach the staging host. Run this there, and send me what it prints:\n\n    uptime'],
    [
      'a plan that was asked for',
      'First I will read the client. Then I will raise the timeout.',
      'Only tell me your plan.',
    ],
    ['JSON that names no offered tool', BARE_CALL.replace('write', 'book_table')],
    ['markup in a fence', `Qwen writes a call like this:\n\n\`\`\`xml\n${QWEN_CALL}\n\`\`\``],
  ]) {
    test(`${name} ends the turn`, async (t) => {
      const { run, requests } = await play(start, t, [firstStep, answer(text), answer('Nudged.')], { task });
      assert.deepEqual([run.stdout, requests.length], [`${text}\n`, 2]);
    });
  }

  test('a wrong nudge is sent once, and does not cost a headless run its answer', async (t) => {
    const { run, requests } = await play(start, t, [firstStep, answer(ANNOUNCEMENT), answer('Nothing more to do.')]);
    assert.equal(requests.length, 3);
    assert.ok(run.stdout.includes(ANNOUNCEMENT), run.stdout);
  });

  test('a switch turns its kind off', async (t) => {
    const { run } = await play(start, t, [firstStep, answer(ANNOUNCEMENT)], { settings: { continueAnnounced: false } });
    assert.deepEqual([run.stdout, guardLines(run)], [`${ANNOUNCEMENT}\n`, []]);
  });

  test('thirty different calls in one response all run', async (t) => {
    const { run, requests } = await play(start, t, [
      { parts: times(30, (n) => readLines(1 + n * 10)) },
      answer('Done.'),
    ]);
    assert.deepEqual(
      [resultsIn(requests[1]).filter((text) => text.includes('weighs')).length, guardLines(run)],
      [30, []],
    );
  });

  test('a loop in arguments is stopped early, is not run, and the model is told', async (t) => {
    const { requests, has } = await play(start, t, [runawayWrite('notes.md'), answer('Done.')]);
    assert.equal(await requests[0].aborted, true);
    assert.equal(has('notes.md'), false);
    assert.match(resultsIn(requests[1])[0], /\[Repeat Guard\].*did not run/);
  });

  for (const [name, task, content, attempts] of [
    ['a requested fixture', 'Make a fixture with the same row 3000 times.', '0,guest,inactive\n'.repeat(3000), 1],
    ['base64', 'Save the blank image.', Buffer.from(times(30_000, (n) => (n * n) >> 5)).toString('base64'), 1],
    ['a finite call that is sent again', 'Pad the file.', 'This line is left blank on purpose.\n'.repeat(1200), 2],
  ]) {
    test(`${name} is written whole`, async (t) => {
      const raw = JSON.stringify({ file_path: 'out.txt', content });
      const reply = { parts: [{ call: 'write', raw }], deltaLength: 40 };
      const { agent } = await play(start, t, [...Array(attempts).fill(reply), answer('Done.')], { task });
      assert.equal(readFileSync(join(agent.workspace, 'out.txt'), 'utf8'), content);
    });
  }

  const local = { route: 'openai-completions' };

  test('a song inside <think> in the content is cut as early as reasoning, and the tag is closed', async (t) => {
    const song = { parts: [{ say: `<think>\n${THOUGHT}${'Let me go.\n\n'.repeat(80)}` }, { silent: true }] };
    const { run, requests } = await play(start, t, [song, answer('Done.')], local);
    assert.equal(run.stdout, 'Done.\n');
    assert.equal(await requests[0].aborted, true);
    assert.match(requests[1].transcript, /<think>\s*The build fails[^<]*says\.\s*<\/think>/);
  });

  test('a step with nothing after </think> is continued, and one with an answer is not', async (t) => {
    const thought = `<think>\n${THOUGHT}</think>\n\n`;
    const { run, rules } = await play(
      start,
      t,
      [{ parts: [{ say: thought }] }, { parts: [{ say: `${thought}Done.` }] }],
      local,
    );
    assert.deepEqual([run.stdout, rules], [`${thought}Done.\n`, ['unfinished']]);
  });

  test('a flood of closing tags is cut early', async (t) => {
    const flood = {
      parts: [{ say: `The timeout is raised.\n${'</invoke>\n</tool_call>\n'.repeat(150)}` }, { silent: true }],
    };
    const { run, requests } = await play(start, t, [flood, answer('Done.')]);
    assert.match(run.stdout, /^The timeout is raised\.\n(<\/invoke>\n<\/tool_call>\n)?Done\.\n$/);
    assert.equal(await requests[0].aborted, true);
  });
});

onEachHost((start) => {
  for (const route of ['deepseek', 'openai-completions']) {
    test(`on the ${route} route, a server's own repetition finish is resumed`, async (t) => {
      const stopped = { parts: [{ think: THOUGHT }], finish: 'repetition' };
      const { run, rules } = await play(start, t, [stopped, answer('Done.')], { route });
      assert.deepEqual([run.stdout, rules], ['Done.\n', ['server-repetition']]);
    });
  }

  test('a proven loop is cut though the provider goes silent, and the agent still exits', {
    timeout: 120_000,
  }, async (t) => {
    const parts = [{ think: THOUGHT + 'Let me go.\n\n'.repeat(8) }, { silent: true }];
    const { run, requests } = await play(start, t, [{ parts, deltaLength: 1000 }, answer('Done.')]);
    assert.deepEqual([run.code, run.stdout, await requests[0].aborted], [0, 'Done.\n', true]);
  });

  test('a flood of rotating calls is stopped after a few rounds', async (t) => {
    const flood = { parts: [...times(60, (n) => readLines(1 + (n % 4) * 5)), { silent: true }] };
    const { run, requests, rules } = await play(start, t, [flood, answer('Done.')]);
    assert.deepEqual([run.stdout, await requests[0].aborted, rules[0]], ['Done.\n', true, 'call-flood']);
  });
});
