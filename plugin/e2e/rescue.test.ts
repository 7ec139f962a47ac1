// Sessions that fail as a whole: each recovers or ends.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { onEachAgent, onEachHost } from './testing/agents.ts';
import { logIn } from './testing/api.ts';
import { guardLines, startDsh, until } from './testing/dsh.ts';
import { history } from './testing/ledger.ts';
import { answer, bash, call, sing, THOUGHT } from './testing/script.ts';

const change = (n) => bash(`echo line ${n} >> notes; wc -l notes`);
const timesIn = ({ transcript }, text) => transcript.split(text).length - 1;
const begins = (request, earlier) =>
  assert.deepEqual(
    request.body.messages.slice(0, earlier.body.messages.length - 1),
    earlier.body.messages.slice(0, -1),
  );

onEachHost((start) => {
  test('relapses between real work leave few resumes in the context, and lose no thought', async (t) => {
    const song = (n) => sing(`Idea ${n} is to look at the parser, since the build fails there.\n\n`);
    const agent = await start(t, { script: (_, n) => (n === 24 ? answer('Done.') : n % 2 ? change(n) : song(n)) });
    const run = await agent.ask();

    assert.deepEqual([run.code, run.stdout], [0, 'Done.\n'], run.stderr);
    const last = agent.model.requests.at(-1);
    assert.ok(timesIn(last, 'You were interrupted') <= 4);
    assert.equal(last.transcript.match(/Idea \d+ is/g).length, 12);
  });

  test('a model that sings whenever it thinks gets one step without, and then thinks again', async (t) => {
    const script = ({ thinks, messages }) => {
      if (messages.some(({ role }) => role === 'tool')) return answer('Done.');
      return thinks ? sing() : change(1);
    };
    const agent = await start(t, { script });
    assert.equal((await agent.ask()).stdout, 'Done.\n');
    assert.deepEqual(
      agent.model.requests.map(({ thinks }) => thinks),
      [true, true, true, true, false, true],
    );
  });
});

onEachAgent((start, host) => {
  test('a session that sang before the guard was on is sent without its songs, and its log keeps them', async (t) => {
    const sung = (n) => ({
      parts: [
        {
          think: `Thought ${n} comes first.\n\n${'Let me go.\n\nLet me run.\n\n'.repeat(300)}Afterthought ${n} is sound, and is about the lexer.\n`,
        },
        ...change(n).parts,
      ],
      deltaLength: 500,
    });
    const agent = await start(t, { script: [sung(1), sung(2), answer('First.')], env: { REPEAT_GUARD_MODE: 'off' } });
    await agent.ask('The first task.');

    agent.env.REPEAT_GUARD_MODE = '';
    const work = [change(3), change(4), answer('Second.')];
    agent.model.play((request) => (timesIn(request, 'Let me go') > 10 ? sing() : work.shift()));
    const run = await agent.askAgain('The second task.');

    assert.deepEqual([run.code, run.stdout], [0, 'Second.\n'], run.stderr);
    const [asBuilt, resumed, cleaned, ...later] = agent.model.requests.slice(3);
    assert.deepEqual([timesIn(asBuilt, 'Let me go'), timesIn(resumed, 'Let me go')], [600, 600]);
    assert.match(
      cleaned.transcript,
      /The first task.*Thought 1 comes.*Afterthought 1 is.*1 notes.*Afterthought 2.*First\..*The second task/s,
    );
    for (const request of later) begins(request, cleaned);
    const logged =
      host === 'pi'
        ? agent.entries().find(({ message }) => message?.role === 'assistant')
        : agent.logs()[0].of('assistant/message')[0];
    assert.equal(timesIn({ transcript: JSON.stringify(logged.message) }, 'Let me go'), 300);
  });

  test('the fallback model takes one step; one that cannot be reached costs nothing', async (t) => {
    const script = ({ body, messages }) => {
      if (messages.some(({ role }) => role === 'tool')) return answer('Done.');
      return body.model === 'deepseek-v4-pro' ? change(1) : sing();
    };
    const agent = await start(t, { script, settings: { fallbackModel: 'deepseek-v4-pro' } });
    assert.equal((await agent.ask()).stdout, 'Done.\n');
    assert.deepEqual(
      agent.model.requests.map(({ body }) => body.model === 'deepseek-v4-pro'),
      [false, false, false, false, true, false],
    );

    const local = await start(t, {
      route: 'openai-completions',
      script: [sing(), sing(), sing(), sing(), answer('Done.')],
      settings: { fallbackModel: 'misspelt' },
    });
    const run = await local.ask();
    assert.equal(run.stdout, 'Done.\n');
    assert.match(guardLines(run).join('\n'), /changed request failed/);
  });

  for (const [what, step] of Object.entries({
    'printing a literal': (n) => bash(`printf 'working on part %s\\n' ${n}`),
    'a failure with a new id': () =>
      bash('echo "upstream error, trace $(od -An -N12 -tx1 /dev/urandom | tr -d " ")"; exit 7'),
    'failure after failure': (n) => bash(`cat absent-${n}.toml`),
    'an edit and its reversal': (n) =>
      [
        call('write', { file_path: 'flag', content: 'on' }),
        bash('grep -c x flag'),
        call('write', { file_path: 'flag', content: 'off' }),
        bash('grep -c x flag'),
      ][n % 4],
  })) {
    test(`${what} ends within 40 requests`, async (t) => {
      const agent = await start(t, { script: (_, n) => (n < 40 ? step(n) : answer('Never ended.')) });
      const run = await agent.ask();
      assert.match(run.stdout, /^\[Repeat Guard\] This turn was ended/);
      assert.equal(run.code, 1);
    });
  }
});

test('a parent whose subagents keep being given up on is told so, and ended', async (t) => {
  const script = ({ messages }, n) => {
    if (messages.some(({ role, text }) => role === 'user' && text.startsWith('Child task'))) return sing();
    const justStarted = messages.findLast(({ text }) => !text.startsWith('[Repeat Guard]')).role === 'tool';
    if (justStarted || n > 60) return answer('Waiting for it.');
    return call('subagent', { description: 'Try', prompt: `Child task ${n}.` });
  };
  const dsh = await startDsh(t, { script, settings: { maxResumes: 0, compactBeforeGivingUp: false } });
  const run = await dsh.ask();

  assert.match(run.stdout, /^\[Repeat Guard\] .*4 subagents/);
  assert.match(JSON.stringify(dsh.logs()[0].notices), /Your subagents keep being ended/);
  assert.equal(dsh.logs().length, 5);
});

test('a goal whose rounds add nothing is paused with the reason, and resumes with a fresh budget', async (t) => {
  const idle = [{ parts: [{ think: THOUGHT }, { say: 'The build is as it was.' }] }];
  const dsh = await startDsh(t, { profile: 'web', script: idle });
  const { command } = await (await logIn((await dsh.web()).url)).createSession(dsh.workspace);
  const pauses = () => history(dsh).filter((row) => row === 'limit idle-goal gave-up').length;

  await command('/goal Make the build pass.');
  await until('the goal is paused', () => pauses() === 1);
  assert.match(await command('/goal'), /paused/i);
  assert.equal(dsh.model.requests.length, 10);

  await command('/goal resume');
  await until('it is paused again', () => pauses() === 2);
  assert.equal(dsh.model.requests.length, 20);
  assert.match(dsh.model.requests.at(-1).transcript, /\[Repeat Guard\] .*8 rounds of the goal.*\/goal resume/);
});
