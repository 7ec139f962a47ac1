// An answer that is cut reaches its reader whole and once, whatever the model does next.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { onEachAgent } from './testing/agents.ts';
import { startDsh } from './testing/dsh.ts';
import { answer, call, sing } from './testing/script.ts';

const WORDINGS = {
  English: {
    task: 'Why does the export fail?',
    first:
      'The export fails because the report is built in memory.\n\nStream it instead:\n\n```js\nconst out = open(path);\n',
    rest: 'for (const row of rows) out.write(row);\n```\n\nThat keeps the memory flat.',
    found: 'The export fails because the report is built in memory, and the worker has only 256 MB.\n\n',
    loop: 'This is what the logs point to.\n',
    allDone: 'Sorry for repeating myself. That was all.',
  },
  Chinese: {
    task: '导出为什么会失败？',
    first: '导出失败，是因为整份报表都在内存里生成。\n\n改成流式写出：\n\n```js\nconst out = open(path);\n',
    rest: 'for (const row of rows) out.write(row);\n```\n\n这样内存占用就不会上涨了。',
    found: '导出失败，是因为整份报表都在内存里生成，而工作进程只有 256 MB。\n\n',
    loop: '日志指向的就是这个原因。\n',
    allDone: '抱歉，刚才重复了。以上就是全部内容。',
  },
};

const looping = (opening, loop) => ({ parts: [{ say: opening + loop.repeat(8000) }], deltaLength: 400, pace: 1 });
const timesIn = (text, part) => text.split(part.trim()).length - 1;

/** For each thing that the model may do after the cut: its replies, and what the reader must get once. */
function sequels({ first, rest, found, loop, allDone }) {
  const inCode = looping(first, 'out.flush();\n');
  return {
    continues: { script: [inCode, answer(rest)], once: [first, rest, '```js'] },
    'starts over': { script: [inCode, answer(first + rest)], once: [first, rest, '```js'] },
    'only says that was all': { script: [looping(found, loop), answer(allDone)], once: [found] },
    'never recovers': { script: [looping(found, loop), sing()], once: [found], ended: true },
  };
}

function assertWhole(delivered, { once, ended = false }, { loop }) {
  assert.deepEqual(
    once.filter((part) => timesIn(delivered, part) !== 1),
    [],
    delivered,
  );
  assert.ok(timesIn(delivered, loop) <= 1 && timesIn(delivered, 'out.flush();') <= 1, delivered);
  assert.equal(timesIn(delivered, '```') % 2, 0, delivered);
  // The reason comes first.
  assert.equal(delivered.slice(0, delivered.indexOf(once[0].trim())).includes('[Repeat Guard]'), ended, delivered);
}

onEachAgent((start) => {
  for (const [language, words] of Object.entries(WORDINGS)) {
    for (const [sequel, outcome] of Object.entries(sequels(words))) {
      test(`headless, in ${language}, if the model ${sequel}`, async (t) => {
        const agent = await start(t, { script: outcome.script });
        const run = await agent.ask(words.task);
        assert.equal(run.code, outcome.ended ? 1 : 0, run.stderr);
        assertWhole(run.stdout, outcome, words);
      });
    }
  }
});

test("to a subagent's parent, whatever the model does", async (t) => {
  const cases = Object.values(WORDINGS).flatMap((words) =>
    Object.values(sequels(words)).map((outcome) => ({ words, outcome })),
  );
  const steps = cases.map(() => 0);
  const delegate = ({ words }, n) =>
    call('subagent', { description: 'Look into it', prompt: `#${n} ${words.task}` }).parts;
  const script = ({ messages }) => {
    const child = messages.map(({ role, text }) => role === 'user' && /^#(\d) /.exec(text)?.[1]).find(Boolean);
    if (!child)
      return messages.some(({ role }) => role === 'tool') ? answer('Heard.') : { parts: cases.flatMap(delegate) };
    return cases[child].outcome.script[Math.min(steps[child]++, 1)];
  };
  const dsh = await startDsh(t, { script });
  assert.equal((await dsh.ask()).stdout, 'Heard.\n');

  const { transcript } = dsh.model.requests.at(-1);
  const ids = transcript.match(/(?<=started subagent )[\w-]+/g);
  const reports = transcript.split(new RegExp(`(?=${ids.join('|')})`));
  for (const [n, { words, outcome }] of cases.entries())
    assertWhole(
      reports.findLast((report) => report.startsWith(ids[n])),
      outcome,
      words,
    );
});
