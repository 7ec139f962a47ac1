// Steps that end with nothing for the user: only thought, or cut off by the output limit.

import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { onEachAgent, onEachHost } from './testing/agents.ts';
import { history } from './testing/ledger.ts';
import { answer, bash, THOUGHT, write } from './testing/script.ts';

const onlyThought = { parts: [{ think: THOUGHT }] };
const outOfRoom = { ...onlyThought, atOutputLimit: true };
const brokenOff = {
  parts: [{ call: 'write', raw: '{"file_path":"book.txt","content":"It was a wet morning, and the ferry' }],
  atOutputLimit: true,
};

onEachHost((start) => {
  test('steps with reasoning only are continued, past the output limit too, to the end of the work', async (t) => {
    const agent = await start(t, { script: [onlyThought, outOfRoom, bash('ls'), answer('Done.')] });
    const run = await agent.ask();

    assert.deepEqual([run.code, run.stdout], [0, 'Done.\n']);
    assert.deepEqual(history(agent), ['continuation unfinished looped-again', 'continuation output-limit recovered']);
  });

  test('a call cut off by the output limit does not run, and the model is asked for smaller pieces', async (t) => {
    const agent = await start(t, { script: [brokenOff, write('part-1.txt', 'It was wet.'), answer('Done.')] });
    const run = await agent.ask();

    assert.deepEqual([run.code, run.stdout], [0, 'Done.\n'], run.stderr);
    assert.match(agent.model.requests[1].messages.at(-1).text, /output limit.*smaller/);
    assert.equal(existsSync(join(agent.workspace, 'book.txt')), false);
    assert.equal(readFileSync(join(agent.workspace, 'part-1.txt'), 'utf8'), 'It was wet.');
    assert.deepEqual(history(agent), ['continuation call-cut-off recovered']);
  });
});

onEachAgent((start) => {
  test('reasoning that fills the output limit twice gets a step without thinking, and then an ending', async (t) => {
    const agent = await start(t, { script: ({ thinks }) => (thinks ? outOfRoom : { parts: [{ say: 'Done.' }] }) });
    const rescued = await agent.ask();
    assert.deepEqual([rescued.code, rescued.stdout, agent.model.requests.length], [0, 'Done.\n', 3]);

    agent.model.play([outOfRoom]);
    const ended = await agent.ask();
    assert.deepEqual([ended.code, agent.model.requests.length], [1, 6]);
    assert.match(ended.stdout, /^\[Repeat Guard\] .*output limit/);
  });

  test('a call that looks whole at the output limit is not made to run, and one that always meets it ends', async (t) => {
    const agent = await start(t, { script: [{ ...bash('touch ran'), atOutputLimit: true }] });
    const run = await agent.ask('修一下构建。');

    assert.deepEqual([run.code, existsSync(join(agent.workspace, 'ran'))], [1, false]);
    assert.match(run.stdout, /^\[Repeat Guard\] .*输出上限/);
    assert.ok(agent.model.requests.length <= 6, `${agent.model.requests.length} requests`);
  });

  test('continuations spend the budget of the cuts, and have their own switch', async (t) => {
    const agent = await start(t, { script: [onlyThought], settings: { maxResumes: 2, compactBeforeGivingUp: false } });
    const ended = await agent.ask();
    assert.match(ended.stdout, /^\[Repeat Guard\] .*kept stopping/);
    assert.deepEqual([ended.code, agent.model.requests.length], [1, 3]);

    agent.writeSettings({ continueUnfinished: false });
    assert.deepEqual([(await agent.ask()).stdout.trim(), agent.model.requests.length], ['', 4]);
  });

  test('a question to the user is not continued', async (t) => {
    const agent = await start(t, { script: [answer('Which parser do you mean?')] });
    await agent.ask();
    assert.deepEqual([agent.model.requests.length, history(agent)], [1, []]);
  });
});
