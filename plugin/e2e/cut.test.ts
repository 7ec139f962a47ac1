import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { prose } from '../bridge/testing/host.ts';
import { guardLines, HOSTS, MAIN_HOST, startDsh } from './testing/dsh.ts';
import { history } from './testing/ledger.ts';
import { answer, bash, forever, sing, singInChinese, THOUGHT, tic } from './testing/script.ts';

for (const host of HOSTS) {
  describe(`dsh ${host}`, () => {
    test('a singing model is cut, and the same turn goes on to its tool call and answer', async (t) => {
      const dsh = await startDsh(t, {
        host,
        script: [sing(), bash('echo marker-42 | tee marker'), answer('The build is fixed.')],
      });
      const run = await dsh.ask();

      assert.deepEqual([run.code, run.stdout], [0, 'The build is fixed.\n'], run.stderr);
      assert.equal(guardLines(run).length, 1, run.stderr);
      assert.match(run.stderr, /^\[Repeat Guard\] cut \(phrase\) in .*Let me go\..*; resuming$/m);

      const [sung, resumed, last] = dsh.model.requests;
      assert.equal(dsh.model.requests.length, 3);
      assert.equal(await sung.aborted, true);
      assert.deepEqual(resumed.body.messages.slice(0, -2), sung.body.messages);
      const [kept, steer] = resumed.messages.slice(-2);
      assert.equal(kept.reasoning?.trim(), THOUGHT.trim());
      assert.equal(steer.role, 'user');
      assert.doesNotMatch(resumed.transcript, /Let me go/);
      assert.match(last.messages.at(-1).text, /marker-42/);

      const [log] = dsh.logs();
      assert.deepEqual(log.of('turn/end'), [{ turn: 1, reason: { kind: 'completed' } }]);
      assert.equal(log.notices.length, 1);
      const { summary, ...source } = log.notices[0].source;
      assert.match(summary, /\w/);
      assert.deepEqual(
        source,
        host === MAIN_HOST
          ? { kind: 'plugin:dsh-repeat-guard-go', form: 'notice' }
          : { kind: 'plugin', plugin: 'dsh-repeat-guard-go', form: 'notice' },
      );
      assert.deepEqual(history(dsh), ['cut phrase recovered']);
    });

    test('a model that never stops singing climbs the ladder, and then fails the run with a visible answer', async (t) => {
      const dsh = await startDsh(t, { host, script: [sing()] });
      const run = await dsh.ask();

      assert.equal(run.code, 1, run.stderr);
      assert.match(run.stdout, /^\[Repeat Guard\] .*looping.*compact.*new session.*another model/);
      assert.deepEqual(await Promise.all(dsh.model.requests.map(({ aborted }) => aborted)), Array(6).fill(true));
      assert.equal(dsh.logs()[0].notices.length, 5);
      assert.deepEqual(
        history(dsh).map((row) => row.split(' ')[2]),
        [...Array(5).fill('looped-again'), 'gave-up'],
      );
    });

    test('a filler that ends the thought before a tool call is left alone', async (t) => {
      const thought = `${THOUGHT}Let me go.\n\n`;
      const action = { parts: [{ think: thought }, ...bash(`echo ${'long '.repeat(200)}`).parts] };
      const dsh = await startDsh(t, { host, script: [action, answer('Done.')] });
      const run = await dsh.ask();

      assert.deepEqual([run.stdout, guardLines(run)], ['Done.\n', []]);
      assert.equal(dsh.model.requests[1].messages.at(-2).reasoning, thought);
    });
  });
}

test('dsh reopens a session with a cut and a give-up in it', async (t) => {
  const dsh = await startDsh(t, { script: [sing()], settings: { maxResumes: 1 } });
  await dsh.ask();
  dsh.model.play([answer('Reopened.')]);
  const run = await dsh.ask('Go on.', '--session-id', dsh.logs()[0].id);

  assert.deepEqual([run.code, run.stdout], [0, 'Reopened.\n'], run.stderr);
  assert.match(dsh.model.requests.at(-1).transcript, /The build fails.*\[Repeat Guard\].*Go on\./s);
});

test('Chinese reasoning is resumed, and given up on, in Chinese', async (t) => {
  const dsh = await startDsh(t, { script: [singInChinese()], settings: { maxResumes: 1 } });
  const run = await dsh.ask();

  const [{ content, source }] = dsh.logs()[0].notices;
  assert.match(content[0].text, /^\p{Script=Han}/u);
  assert.match(source.summary, /\p{Script=Han}/u);
  assert.match(run.stdout, /^\[Repeat Guard\] 本回合已结束/);
});

test('a harmless tic is cut once, and never costs the turn', async (t) => {
  const dsh = await startDsh(t, { script: [tic('Done.')] });
  const run = await dsh.ask();

  assert.equal(run.stdout, 'Done.\n');
  assert.deepEqual(history(dsh), ['cut phrase recovered']);
});

test('progress refills the budget', async (t) => {
  const script = [1, 2, 3].flatMap((n) => [sing(), bash(`echo ${n} > file`)]);
  const dsh = await startDsh(t, { script: [...script, answer('Done.')], settings: { maxResumes: 1 } });
  assert.equal((await dsh.ask()).stdout, 'Done.\n');
});

test('singing from the first character still leaves reasoning to store', async (t) => {
  const dsh = await startDsh(t, { script: [sing('', '好。\n'), answer('Done.')] });
  await dsh.ask();
  assert.equal(dsh.model.requests[1].messages.at(-2).reasoning.trim(), '好。');
});

test('characters split across deltas do not move the cut', async (t) => {
  const opening = `a${'The 😀 and 𠮷 glyphs break the parser.'}🎉🎉🎉 So the marker must be printed first, then read.\n\n`;
  const dsh = await startDsh(t, { script: [sing(opening), answer('Done.')] });
  await dsh.ask();
  assert.equal(dsh.model.requests[1].messages.at(-2).reasoning.trim(), opening.trim());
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
  const dsh = await startDsh(t, { script });
  assert.equal((await dsh.ask()).stdout, 'Done.\n');
  assert.deepEqual(
    history(dsh).map((row) => row.split(' ')[1]),
    ['singing', 'flood', 'counter'],
  );
  for (const { messages } of dsh.model.requests.slice(1)) {
    const { reasoning } = messages.at(-2);
    assert.ok(reasoning.startsWith(THOUGHT.trim()) && reasoning.length < THOUGHT.length + 300, reasoning);
  }
});

test('maxReasoningChars keeps the whole thought', async (t) => {
  const thought = prose(10_000);
  const dsh = await startDsh(t, {
    script: [{ parts: [{ think: thought }] }, answer('Done.')],
    settings: { maxReasoningChars: 2000 },
  });
  await dsh.ask();
  const { reasoning } = dsh.model.requests[1].messages.at(-2);
  assert.ok(reasoning.length >= 2000 && thought.startsWith(reasoning));
  assert.deepEqual(history(dsh), ['cut length recovered']);
});

test('a looping answer is cut and printed once; a grid and a repetitive argument survive', async (t) => {
  const looping = {
    parts: [{ say: forever('The cause is the parser.\n\n', 'I will now summarise the findings.\n') }],
    pace: 0,
  };
  const grid = Array(100).fill(Array(100).fill(0).join(' ')).join('\n');
  const dsh = await startDsh(t, {
    script: [looping, bash(`echo ${'ha'.repeat(4000)} | wc -c`), { parts: [{ say: grid }], pace: 0 }],
  });
  const run = await dsh.ask();

  assert.equal(run.stdout, `${grid}\n`);
  const [kept, steer] = dsh.model.requests[1].messages.slice(-2);
  assert.ok(kept.text.startsWith('The cause is the parser.') && kept.text.length < 500, kept.text);
  assert.match(steer.text, /give the whole answer/);
  assert.match(dsh.model.requests[2].messages.at(-1).text, /8001/);
  assert.equal(history(dsh).length, 1);
});
