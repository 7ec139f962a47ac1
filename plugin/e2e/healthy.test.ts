// Healthy work that looks like spinning must come out as it would without the guard.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { onEachAgent } from './testing/agents.ts';
import { guardLines } from './testing/scratch.ts';
import { answer, bash, call, THOUGHT, times } from './testing/script.ts';

const quickly = (...parts) => ({ parts, deltaLength: 24, pace: 1 });
const CONCLUSION =
  '\nSo the disk filled up overnight, and the answer should say which volume to grow and by how much.\n';
const SERVER_LOG = 'WARN volume /var/spool is full, will try again\nINFO waiting for the next flush\n'.repeat(70);

onEachAgent((start) => {
  async function play(t, task, script, { files = {}, settings } = {}) {
    const agent = await start(t, { script, settings });
    for (const [name, content] of Object.entries(files)) writeFileSync(join(agent.workspace, name), content);
    const run = await agent.ask(task);
    assert.equal(run.code, 0, guardLines(run).join('\n'));
    return { agent, run, requests: agent.model.requests };
  }

  for (const [name, task, text] of [
    [
      'a table of new figures',
      'Show how the deposit grows, week by week.',
      times(520, (n) => `| ${n + 1} | ${(900 * 1.0007 ** n).toFixed(2)} | ${(0.63 * 1.0007 ** n).toFixed(2)} |`).join(
        '\n',
      ),
    ],
    [
      'generated rows',
      'Give me seed data for the lockers.',
      times(700, (n) => `INSERT INTO lockers (id, floor, free) VALUES (${n + 1}, ${n % 9}, true);`).join('\n'),
    ],
    [
      'asked-for repetition',
      'Write "I will label my cables." 600 times.',
      'I will label my cables.\n'.repeat(600).trim(),
    ],
    [
      'asked-for repetition in Chinese',
      '把“提交之前先跑一遍测试。”写一千遍。',
      '提交之前先跑一遍测试。\n'.repeat(1000).trim(),
    ],
  ]) {
    test(`an answer of ${name} is whole`, async (t) => {
      const { run, requests } = await play(t, task, [quickly({ say: text })]);
      assert.deepEqual([guardLines(run), requests.length], [[], 1]);
      assert.equal(run.stdout, `${text}\n`);
    });
  }

  const quotingTheLog = quickly({ think: THOUGHT + SERVER_LOG + CONCLUSION }, { say: 'Grow the volume.' });

  test("reasoning may quote the user's log", async (t) => {
    const { run } = await play(t, `What went wrong here?\n${SERVER_LOG}`, [quotingTheLog]);
    assert.deepEqual([run.stdout, guardLines(run)], ['Grow the volume.\n', []]);
  });

  test("reasoning may quote a tool's result", async (t) => {
    const script = [call('read', { file_path: 'server.log' }), quotingTheLog];
    const { run } = await play(t, 'What went wrong?', script, { files: { 'server.log': SERVER_LOG } });
    assert.deepEqual([run.stdout, guardLines(run)], ['Grow the volume.\n', []]);
  });

  test('the same text with no source is cut', async (t) => {
    const { run } = await play(t, 'What went wrong?', [quotingTheLog, answer('Resumed.')]);
    assert.equal(run.stdout, 'Resumed.\n');
  });

  const LIGHTS = ['red', 'green', 'amber'];

  for (const [name, step] of [
    ['short moves', (n) => `${['Go north', 'Go east', 'Go north', 'Go west'][n % 4]}.\n`],
    ['whole sentences', (n) => `The light is ${LIGHTS[n % 3]}, so it turns ${LIGHTS[(n + 1) % 3]}.\n`],
  ]) {
    test(`a finite trace of ${name} that the model keeps rebuilding gets through`, async (t) => {
      const reply = quickly({ think: THOUGHT + times(150, step).join('') + CONCLUSION }, { say: 'Traced.' });
      const { run, requests } = await play(t, 'Where does it end?', [reply]);
      assert.equal(run.stdout, 'Traced.\n');
      assert.ok(requests.length <= 3, `${requests.length} requests`);
    });
  }

  test('a cut drops no real sentence from between fillers', async (t) => {
    const warning = 'The old keys must be exported before the store is rebuilt.';
    const reply = { parts: [{ think: `${THOUGHT}Let me go.\n\n${warning}\n\n${'Let me go.\n\n'.repeat(300)}` }] };
    const { requests } = await play(t, 'Rebuild the store.', [reply, answer('Done.')], { settings: { threshold: 2 } });
    assert.ok(requests[1].transcript.includes(warning), requests[1].messages.at(-2).reasoning);
  });

  test('a filler that finishes a sentence is not cut', async (t) => {
    const rest =
      '这样排下来，先迁移账户表，再迁移订单表，外键就不会在中途失效。订单表最大，可以分批处理，每批之后核对行数。'.concat(
        '核对无误再切换读流量，观察一段时间后切换写流量。旧库保留一周，以便随时回滚，之后再归档到冷存储里去。',
        '最后还要更新连接配置和监控面板，并通知值班的同事留意夜间的批处理任务是否正常完成。',
      );
    const think = `迁移的顺序很重要，我打算从：\n\n1. 账户表\n2. 订单表\n\n开始。\n\n${rest}`;
    const { run } = await play(t, '规划一下迁移。', [{ parts: [{ think }, { say: '计划如上。' }], pace: 20 }]);
    assert.deepEqual([run.stdout, guardLines(run)], ['计划如上。\n', []]);
  });

  /** Runs a script of ours again and again. It is given the number of its run, and prints the expression. */
  async function rerun(t, task, runs, printed) {
    const job = `const fs = require('fs'); fs.appendFileSync('runs', 'x'); const n = fs.statSync('runs').size; console.log(${printed});`;
    const script = [...times(runs, (n) => bash('node job.cjs', `Run ${n + 1}`)), answer('Done.')];
    const { agent, run } = await play(t, task, script, { files: { 'job.cjs': job } });
    assert.deepEqual(
      [run.stdout, readFileSync(join(agent.workspace, 'runs'), 'utf8').length],
      ['Done.\n', runs],
      run.stderr,
    );
    return run;
  }

  test('a call that may act runs every time, though its result is the same', async (t) => {
    await rerun(t, 'Scroll to the bottom of the list.', 24, '"key sent"');
  });

  test('a test that is rerun to find a flake runs every time', async (t) => {
    await rerun(t, 'Run the suite 30 times to see whether it is flaky.', 30, '"41 passed in " + (1 + n / 100) + "s"');
  });

  for (const [name, printed] of [
    ['a latency', '"p95: " + n * 35 + " ms"'],
    ['a time to go', '"ETA " + (50 - n) + "m"'],
    ['an order id', '"created order " + (1760000000 + n)'],
  ]) {
    test(`${name} that changes is a new result`, async (t) => {
      assert.deepEqual(guardLines(await rerun(t, 'Keep an eye on it.', 12, printed)), []);
    });
  }

  test('a few empty searches and different failures are exploring', async (t) => {
    const searches = ['retryDelay', 'backoff', 'RETRY_MS', 'jitter'].flatMap(
      (pattern) => call('grep', { pattern }).parts,
    );
    const attempts = ['yaml', 'toml', 'ini'].map((name) => bash(`node -e "require('no-${name}-here')"`));
    const { run } = await play(t, 'Find the retry delay.', [{ parts: searches }, ...attempts, answer('It has none.')]);
    assert.deepEqual([run.stdout, guardLines(run)], ['It has none.\n', []]);
  });
});
