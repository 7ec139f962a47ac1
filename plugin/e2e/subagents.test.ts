import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HOSTS, OLDEST_HOST, startDsh } from './testing/dsh.ts';
import { answer, call, sing } from './testing/script.ts';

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
