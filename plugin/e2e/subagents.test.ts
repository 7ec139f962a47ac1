import assert from 'node:assert/strict';
import { test } from 'node:test';
import { guardLines, HOSTS, OLDEST_HOST, startDsh } from './testing/dsh.ts';
import { history } from './testing/ledger.ts';
import { answer, call, sing, times } from './testing/script.ts';

/** The older headless host does not wait for a child in the background. */
const delegate = (prompt, host) =>
  call('subagent', { description: 'Do a part', prompt, ...(host === OLDEST_HOST && { run_in_background: false }) })
    .parts;
const taskOf = ({ messages }) =>
  messages.map(({ role, text }) => role === 'user' && /^Child (\w+)/.exec(text)?.[1]).find(Boolean);

for (const host of HOSTS) {
  test(`on dsh ${host}, subagents have a budget each, and the parent gets the reason for a give-up`, async (t) => {
    const steps = new Map();
    const script = (request) => {
      const task = taskOf(request) ?? 'parent';
      const step = steps.get(task) ?? 0;
      steps.set(task, step + 1);
      if (task === 'hopeless') return sing();
      if (task === 'curable') return step < 2 ? sing() : answer('The curable part is done.');
      if (step === 0) return { parts: ['hopeless', 'curable'].flatMap((name) => delegate(`Child ${name}`, host)) };
      return answer('Reported.');
    };
    const dsh = await startDsh(t, { host, script, settings: { maxResumes: 2 } });
    const run = await dsh.ask();

    assert.equal(run.stdout, 'Reported.\n', run.stderr);
    assert.deepEqual([steps.get('hopeless'), steps.get('curable')], [3, 3]);
    const { transcript } = dsh.model.requests.findLast((request) => !taskOf(request));
    assert.match(transcript, /\[Repeat Guard\] This turn was ended\. The model kept looping/);
    assert.match(transcript, /The curable part is done\./);
    assert.deepEqual(
      dsh.logs().map(({ notices }) => notices.length),
      [0, 2, 2],
    );
  });
}

const isChild = ({ transcript }) => transcript.includes('Your parent agent id');
const hasActed = ({ messages }) => messages.some(({ role }) => role === 'tool');
const message = (agent_id, text) => call('send_message', { agent_id, message: text });

test('five subagents that report by message and then say nothing are left alone, and so is their parent', async (t) => {
  const quietEnds = [{ parts: [{ think: 'It is sent.' }] }, answer('…'), { parts: [{ think: '已经汇报过了。' }] }];
  let ended = 0;
  const script = (request) => {
    const { transcript } = request;
    if (isChild(request)) {
      const parent = /session-[0-9a-f-]{36}/.exec(transcript)[0];
      return hasActed(request) ? quietEnds[ended++ % 3] : message(parent, `Shelf ${taskOf(request)} is counted.`);
    }
    if (!hasActed(request)) return { parts: times(5, (n) => delegate(`Child ${n}`)).flat() };
    return answer(new Set(transcript.match(/Shelf \d is counted/g)).size === 5 ? 'All counted.' : 'They are counting.');
  };
  const dsh = await startDsh(t, { script });
  const run = await dsh.ask();

  assert.deepEqual([run.code, run.stdout, guardLines(run)], [0, 'All counted.\n', []]);
  assert.equal(dsh.model.requests.filter(isChild).length, 10);
});

test('two agents that only thank each other draw a note, and no more', async (t) => {
  const thanks = (n) => `${['Many thanks', '多谢你', 'Much obliged'][n % 3]}, round ${n}!`;
  let round = 0;
  const script = (request) => {
    const { messages, transcript } = request;
    if (isChild(request)) return answer(thanks(round));
    if (!hasActed(request)) return { parts: delegate('Child greeter') };
    const sinceReply = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant'));
    if (!sinceReply.some(({ text }) => text.includes('Its closing message'))) return answer('It has my message.');
    return ++round > 15
      ? answer('Goodbye.')
      : message(/started subagent ([0-9a-f-]+)/.exec(transcript)[1], thanks(round));
  };
  const dsh = await startDsh(t, { script });
  const run = await dsh.ask();

  assert.deepEqual([run.code, run.stdout], [0, 'Goodbye.\n'], run.stderr);
  assert.deepEqual(new Set(history(dsh).map((row) => row.split(' ', 2).join(' '))), new Set(['note chatter']));
});
