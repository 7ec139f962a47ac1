import assert from 'node:assert/strict';
import { test } from 'node:test';
import { prose } from '../bridge/testing/host.ts';
import { onEachAgent, onEachHost } from './testing/agents.ts';
import { guardLines, MAIN_HOST } from './testing/dsh.ts';
import { history } from './testing/ledger.ts';
import { answer, bash, forever, sing, singInChinese, THOUGHT, tic } from './testing/script.ts';

onEachHost((start, host) => {
  test('a singing model is cut, and the same turn goes on to its tool call and answer', async (t) => {
    const agent = await start(t, {
      script: [sing(), bash('echo marker-42 | tee marker'), answer('The build is fixed.')],
    });
    const run = await agent.ask();

    assert.deepEqual([run.code, run.stdout], [0, 'The build is fixed.\n'], run.stderr);
    assert.equal(guardLines(run).length, 1, run.stderr);
    assert.match(run.stderr, /^\[Repeat Guard\] cut \(phrase\) in .*Let me go\..*; resuming$/m);

    const [sung, resumed, last] = agent.model.requests;
    assert.equal(agent.model.requests.length, 3);
    assert.equal(await sung.aborted, true);
    assert.deepEqual(resumed.body.messages.slice(0, -2), sung.body.messages);
    const [kept, steer] = resumed.messages.slice(-2);
    assert.equal(kept.reasoning?.trim(), THOUGHT.trim());
    assert.equal(steer.role, 'user');
    assert.doesNotMatch(resumed.transcript, /Let me go/);
    assert.match(last.messages.at(-1).text, /marker-42/);

    assert.deepEqual([history(agent), agent.notices().length], [['cut phrase recovered'], 1]);
    if (host === 'pi') return;

    const [log] = agent.logs();
    assert.deepEqual(log.of('turn/end'), [{ turn: 1, reason: { kind: 'completed' } }]);
    const { summary, ...source } = log.notices[0].source;
    assert.match(summary, /\w/);
    assert.deepEqual(
      source,
      host === MAIN_HOST
        ? { kind: 'plugin:dsh-repeat-guard-go', form: 'notice' }
        : { kind: 'plugin', plugin: 'dsh-repeat-guard-go', form: 'notice' },
    );
  });

  test('a model that never stops singing climbs the ladder, and then fails the run with a visible answer', async (t) => {
    const agent = await start(t, { script: [sing()] });
    const run = await agent.ask();

    // pi has no rung that compacts.
    const resumes = host === 'pi' ? 4 : 5;
    assert.equal(run.code, 1, run.stderr);
    assert.match(run.stdout, /^\[Repeat Guard\] .*looping.*compact.*new session.*another model/);
    assert.deepEqual(
      await Promise.all(agent.model.requests.map(({ aborted }) => aborted)),
      Array(resumes + 1).fill(true),
    );
    assert.equal(agent.notices().length, resumes);
    assert.deepEqual(
      history(agent).map((row) => row.split(' ')[2]),
      [...Array(resumes).fill('looped-again'), 'gave-up'],
    );
  });

  test('a filler that ends the thought before a tool call is left alone', async (t) => {
    const thought = `${THOUGHT}Let me go.\n\n`;
    const action = { parts: [{ think: thought }, ...bash(`echo ${'long '.repeat(200)}`).parts] };
    const agent = await start(t, { script: [action, answer('Done.')] });
    const run = await agent.ask();

    assert.deepEqual([run.stdout, guardLines(run)], ['Done.\n', []]);
    assert.equal(agent.model.requests[1].messages.at(-2).reasoning, thought);
  });
});

onEachAgent((start, host) => {
  test('a session with a cut and a give-up in it reopens', async (t) => {
    const agent = await start(t, { script: [sing()], settings: { maxResumes: 1 } });
    await agent.ask();
    agent.model.play([answer('Reopened.')]);
    const run = await agent.askAgain('Go on.');

    assert.deepEqual([run.code, run.stdout], [0, 'Reopened.\n'], run.stderr);
    assert.match(agent.model.requests.at(-1).transcript, /The build fails.*\[Repeat Guard\].*Go on\./s);
  });

  test('Chinese reasoning is resumed, and given up on, in Chinese', async (t) => {
    const agent = await start(t, { script: [singInChinese()], settings: { maxResumes: 1 } });
    const run = await agent.ask();

    assert.match(agent.notices()[0], /^\[Repeat Guard\] \p{Script=Han}/u);
    if (host !== 'pi') assert.match(agent.logs()[0].notices[0].source.summary, /\p{Script=Han}/u);
    assert.match(run.stdout, /^\[Repeat Guard\] 本回合已结束/);
  });

  test('a harmless tic is cut once, and never costs the turn', async (t) => {
    const agent = await start(t, { script: [tic('Done.')] });
    const run = await agent.ask();

    assert.equal(run.stdout, 'Done.\n');
    assert.deepEqual(history(agent), ['cut phrase recovered']);
  });

  test('progress refills the budget', async (t) => {
    const script = [1, 2, 3].flatMap((n) => [sing(), bash(`echo ${n} > file`)]);
    const agent = await start(t, { script: [...script, answer('Done.')], settings: { maxResumes: 1 } });
    assert.equal((await agent.ask()).stdout, 'Done.\n');
  });

  test('singing from the first character still leaves reasoning to store', async (t) => {
    const agent = await start(t, { script: [sing('', '好。\n'), answer('Done.')] });
    await agent.ask();
    assert.equal(agent.model.requests[1].messages.at(-2).reasoning.trim(), '好。');
  });

  test('characters split across deltas do not move the cut', async (t) => {
    const opening = `a${'The 😀 and 𠮷 glyphs break the parser.'}🎉🎉🎉 So the marker must be printed first, then read.\n\n`;
    const agent = await start(t, { script: [sing(opening), answer('Done.')] });
    await agent.ask();
    assert.equal(agent.model.requests[1].messages.at(-2).reasoning.trim(), opening.trim());
  });

  test('loops that use no listed phrase are cut too', async (t) => {
    function* counting() {
      yield THOUGHT;
      for (let n = 1; n < 5000; n++) yield `Checking item ${n} of the list again.\n`;
    }
    const script = [
      sing(THOUGHT, '调用一下。\n改配置。\n写文件。\n'),
      sing(THOUGHT, '!'.repeat(40)),
      { parts: [{ think: counting() }] },
      answer('Done.'),
    ];
    const agent = await start(t, { script });
    assert.equal((await agent.ask()).stdout, 'Done.\n');
    assert.deepEqual(
      history(agent).map((row) => row.split(' ')[1]),
      ['singing', 'flood', 'counter'],
    );
    const [sung, flooded, counted] = agent.model.requests.slice(1).map(({ messages }) => messages.at(-2).reasoning);
    for (const kept of [sung, flooded])
      assert.ok(kept.startsWith(THOUGHT.trim()) && kept.length < THOUGHT.length + 300, kept);
    // Counted lines are no exact repeats, so those before the cut stay.
    assert.match(counted, /item 1 of.*item 20 of/s);
    assert.doesNotMatch(counted, /item 500 of/);
  });

  test('maxReasoningChars keeps the whole thought', async (t) => {
    const thought = prose(10_000);
    const agent = await start(t, {
      script: [{ parts: [{ think: thought }] }, answer('Done.')],
      settings: { maxReasoningChars: 2000 },
    });
    await agent.ask();
    const { reasoning } = agent.model.requests[1].messages.at(-2);
    assert.ok(reasoning.length >= 2000 && thought.startsWith(reasoning));
    assert.deepEqual(history(agent), ['cut length recovered']);
  });

  for (const [grounds, task, cuts] of [
    ['was asked for', 'Give me a 100x100 grid of zeros.', 1],
    ['the model insists on', 'Fix the build.', 2],
  ]) {
    test(`a looping answer is cut and printed once; a repetitive argument survives, and a grid that ${grounds}`, async (t) => {
      const looping = {
        parts: [{ say: forever('The cause is the parser.\n\n', 'I will now summarise the findings.\n') }],
        pace: 0,
      };
      const grid = Array(100).fill(Array(100).fill(0).join(' ')).join('\n');
      const agent = await start(t, {
        script: [looping, bash(`echo ${'ha'.repeat(4000)} | wc -c`), { parts: [{ say: grid }], pace: 0 }],
      });
      const run = await agent.ask(task);

      assert.equal(run.stdout, `The cause is the parser.\n\nI will now summarise the findings.\n\n${grid}\n`);
      const [kept, steer] = agent.model.requests[1].messages.slice(-2);
      assert.ok(kept.text.startsWith('The cause is the parser.') && kept.text.length < 500, kept.text);
      assert.match(steer.text, /the answer above/);
      assert.match(agent.model.requests[2].messages.at(-1).text, /8001/);
      assert.equal(history(agent).length, cuts);
    });
  }
});
