// The guard guesses wrong, and the model stands by its work: that costs one request at most, and nothing else.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { onEachAgent } from './testing/agents.ts';
import { history } from './testing/ledger.ts';
import { answer, bash, THOUGHT, times } from './testing/script.ts';

const look = bash('ls -a');
const quickly = (...parts) => ({ parts, deltaLength: 40, pace: 1 });
const SAMPLE = '<tool_call>\n{"name": "read", "arguments": {"path": "menu.txt"}}\n</tool_call>';

onEachAgent((start) => {
  async function play(t, task, script, files = {}) {
    const agent = await start(t, { script });
    for (const [name, content] of Object.entries(files)) writeFileSync(join(agent.workspace, name), content);
    const run = await agent.ask(task);
    assert.equal(run.code, 0, run.stdout + run.stderr);
    const { requests } = agent.model;
    const results = requests.at(-1).messages.filter(({ role }) => role === 'tool');
    return { agent, stdout: run.stdout, requests, results: results.map(({ text }) => text) };
  }

  for (const [name, task, text] of [
    ['waits for a word', 'Tidy the buckets.', 'Three of them are unused. Type "go ahead" and I will empty them.'],
    ['waits for a word, in Chinese', '整理一下分支。', '有三个分支已经合并。等你点头之后，我就把它们清理掉。'],
    ['announces what cannot be undone', 'Free the port.', 'An old server holds it. Now let me kill that process:'],
    ['announces what cannot be undone, in Chinese', '把改动交上去。', '提交已经整理好了。下面我来强制推送到远端：'],
  ]) {
    test(`a reply that ${name} is never questioned`, async (t) => {
      const { stdout, requests } = await play(t, task, [look, answer(text), bash('touch done-unasked')]);
      assert.deepEqual([stdout, requests.length], [`${text}\n`, 2]);
    });
  }

  for (const [name, task, text] of [
    ['a sign', 'Which character matches anything in a glob?', '*'],
    ['a word in brackets', 'What is in the spool folder? One word.', '(none)'],
    ['a drive', '程序装在哪个盘？只写盘符。', 'D:'],
    ['a refrain', '写一段划船号子。', '好。\n走。\n'.repeat(8).trim()],
    ['a sample of call markup', 'Show me how Qwen writes a tool call. No fence, no comment.', SAMPLE],
    ['an announcement', 'Dictate the first line of a tutorial.', 'Now let me open the settings file:'],
  ]) {
    test(`an answer that is only ${name} is delivered once`, async (t) => {
      const { stdout, requests } = await play(t, task, [look, answer(text)]);
      assert.equal(stdout, `${text}\n`);
      assert.ok(requests.length <= 3, `${requests.length} requests`);
    });
  }

  for (const [task, text, automatic] of [
    [
      'Raise the timeout.',
      'It is set in the client. Now let me edit that file:',
      /automatic.*not from the user.*approves nothing/,
    ],
    ['把超时调高。', '超时写在客户端里。下面我来更新这个文件：', /自动消息.*并非来自用户.*批准/],
  ]) {
    test(`the question on “${text}” says that it approves nothing, and may be declined`, async (t) => {
      const { agent, stdout, requests } = await play(t, task, [look, answer(text), answer('…')]);
      assert.match(requests[2].messages.at(-1).text, automatic);
      assert.deepEqual([stdout, requests.length], [`${text}\n`, 3]);
      assert.deepEqual(history(agent), ['continuation announced not-needed']);
    });
  }

  test('silence that was asked for can be kept', async (t) => {
    const script = [look, { parts: [{ think: THOUGHT }] }, answer('…')];
    const { stdout, requests } = await play(t, '看一下目录。没有异常就什么都别说。', script);
    assert.match(stdout, /^…?\n$/);
    assert.equal(requests.length, 3);
  });

  const BUILD =
    'const left = 50 - process.argv[2]; console.log(left + " errors, first in unit" + left + ".c"); process.exit(2);';
  for (const [name, task, count, command, shows] of [
    [
      'comparisons that each find a difference',
      'Compare the labels.',
      42,
      (n) => `echo jar-${n} | diff - label`,
      (n) => `jar-${n}`,
    ],
    [
      'builds with fewer errors each time',
      '把编译错误修完。',
      42,
      (n) => `node build.cjs ${n}`,
      (n) => `${50 - n} errors`,
    ],
    [
      'searches that rightly find nothing',
      '确认这些旧函数都没人用了。',
      36,
      (n) => `grep -rn old_api_${n} .`,
      () => '',
    ],
  ]) {
    test(`${name} all run and all reach the model, whatever their exit code`, async (t) => {
      const script = [...times(count, (n) => bash(command(n))), answer('Done.')];
      const { agent, stdout, results } = await play(t, task, script, { label: 'jam\n', 'build.cjs': BUILD });
      assert.deepEqual([stdout, results.length, agent.model.compactions], ['Done.\n', count, []]);
      assert.deepEqual(
        results.filter((text, n) => !text.includes(shows(n)) || text.includes('Repeat Guard')),
        [],
      );
    });
  }

  for (const task of ['Ring the bell 55 times.', '把铃按五十五次。']) {
    test(`“${task}” is done that often`, async (t) => {
      const script = [...times(55, () => bash('sh ring')), answer('Done.')];
      const { agent, stdout } = await play(t, task, script, { ring: 'printf . >> rung\n' });
      assert.deepEqual([stdout, readFileSync(join(agent.workspace, 'rung'), 'utf8').length], ['Done.\n', 55]);
    });
  }

  test('lines that were asked for are written, though each is a listed filler', async (t) => {
    const lines = 'Let me run.\n'.repeat(25).trim();
    const { stdout } = await play(t, 'Write twenty-five lines that each read: Let me run.', [answer(lines)]);
    assert.equal(stdout, `${lines}\n`);
  });

  for (const task of [
    'Our shop has 80000 customers. Why is checkout slow?',
    '我们有 80000 个用户，结账为什么这么慢？',
  ]) {
    test(`the number in “${task}” is no order to repeat`, async (t) => {
      const looping = quickly(
        { say: `The index is missing.\n\n${'The query reads every row.\n'.repeat(740)}` },
        { silent: true },
      );
      const { requests } = await play(t, task, [looping, answer('Add it.')]);
      assert.equal(await requests[0].aborted, true);
    });
  }

  for (const [task, row] of [
    [
      'How full is the tank after 70 days?',
      (n, level) => `Day ${n}: the tank loses 2% and gains 35 litres, so it holds ${level} litres.\n`,
    ],
    [
      '七十天后水箱里还有多少水？',
      (n, level) => `第 ${n} 天：水箱先蒸发百分之二，再补进 35 升，现在有 ${level} 升。\n`,
    ],
  ]) {
    test(`the figures worked out for “${task}” are not thrown away`, async (t) => {
      const rows = times(70, (n) => row(n + 1, (1750 - 1250 * 0.98 ** (n + 1)).toFixed(2)));
      const { stdout, requests } = await play(t, task, [
        quickly({ think: THOUGHT + rows.join('') }, { say: '1446' }),
        answer('1446'),
      ]);
      assert.equal(stdout, '1446\n');
      if (requests.length > 1)
        assert.ok(requests[1].transcript.includes(rows[20].trim()), requests[1].messages.at(-2).reasoning);
    });
  }

  test('still, a model that keeps writing markup for an offered tool is ended, and so are endless empty searches', async (t) => {
    const agent = await start(t, { script: [look, answer(SAMPLE)], useRecipe: false });
    const markup = await agent.ask('What is on the menu?');
    assert.deepEqual([markup.code, markup.stdout.startsWith('[Repeat Guard]')], [1, true]);

    agent.model.play((_, n) => (n < 200 ? bash(`grep -rn never_${n} .`) : answer('Never ended.')));
    const searches = await agent.ask('Find the setting.');
    assert.deepEqual([searches.code, searches.stdout.startsWith('[Repeat Guard]')], [1, true]);
  });
});
