import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { Cleaning } from '../shared/cleaning.ts';
import { shape } from './messages.ts';

let lastId = 0;
const message = (role, source, ...content) => Object.freeze({ id: `m${++lastId}`, role, source, content });
const text = (text) => ({ type: 'text', text });
const thought = (text) => ({ type: 'reasoning', text });
const CALL = { type: 'tool-call', id: 'c', name: 'read', arguments: '{}' };
const user = (words) => message('user', { kind: 'user' }, text(words));
const result = (words) => message('tool', { kind: 'tool' }, text(words));
const notice = (...words) => message('user', { kind: 'plugin:dsh-repeat-guard-go' }, ...words.map(text));
const stopped = (words) => message('assistant', { kind: 'model' }, thought(words), text('…'));
const acting = (words, state = {}, kind = 'deepseek-messages') => {
  const blocks = [{ type: 'reasoning', ...state }, { type: 'tool-call' }];
  return message('assistant', { kind: 'model', replayState: { response: { kind }, blocks } }, thought(words), CALL);
};

/** An engine to which LOOP is a loop. */
const engine = {
  request: async (_method, { blocks }) => ({
    texts: Object.fromEntries(
      blocks.flatMap(({ text }, n) => (text.includes('LOOP') ? [[n, text.replaceAll('LOOP', '')]] : [])),
    ),
  }),
};

async function cleaned(messages) {
  const cleaning = new Cleaning({ id: 's', engine: { connection: engine }, noEffect() {} }, shape);
  await cleaning.update(messages, { sendCleaned: true, cleanLoops: true, cleanNotices: true });
  return { cleaning, sent: cleaning.applyTo(messages) };
}

test('a history with nothing to clean is sent as it is', async () => {
  const messages = [user('Task.'), acting('Read it.'), result('Text.'), stopped('Hm.'), notice('Go on.')];
  assert.equal((await cleaned(messages)).sent, messages);
});

test('a signed block is untouched, but the id that DeepSeek puts there is no signature', async () => {
  const states = [
    [{ signature: 'EqQBCkgIARAB' }, 'ALOOP'],
    [{ thinkingSignature: '[{"type":"reasoning.encrypted"}]' }, 'ALOOP'],
    [{ thinkingSignature: '[{"type":"reasoning.text","text":"ALOOP","signature":"EqQB"}]' }, 'ALOOP'],
    [{ thinkingSignature: '[{"type":"reasoning.text","text":"ALOOP"}]' }, 'A'],
    [{ redacted: true }, 'ALOOP'],
    [{ signature: '91cfbb94-554b-4136-8e21-fa02280d56ed' }, 'A'],
    [{ thinkingSignature: 'reasoning_content' }, 'A'],
  ];
  for (const [state, want] of states) {
    const { sent } = await cleaned([user('Task.'), acting('ALOOP', state), result('Text.')]);
    assert.equal(sent[1].content[0].text, want, JSON.stringify(state));
  }
});

test('a cleaning that changes nothing says so, and one that the engine does not finish changes nothing', async () => {
  const asked = { sendCleaned: true, cleanLoops: true };
  let [batches, noEffects] = [0, 0];
  const dying = {
    request: (...args) => (batches++ === 1 ? Promise.reject(new Error('gone')) : engine.request(...args)),
  };
  const cleaning = new Cleaning({ engine: { connection: dying }, noEffect: () => noEffects++ }, shape);
  const messages = [1, 2].flatMap(() => [acting(`${'A'.repeat(40_000)}LOOP`), result('Text.')]);

  await cleaning.update(messages, asked);
  assert.deepEqual([cleaning.applyTo(messages) === messages, noEffects], [true, 1]);
  await cleaning.update(messages, asked);
  assert.deepEqual([JSON.stringify(cleaning.applyTo(messages)).includes('LOOP'), noEffects], [false, 1]);
  await cleaning.update(messages, asked);
  assert.equal(noEffects, 2);
});

test('a spent resume goes, and the thought before it joins the next reply', async () => {
  const next = acting('Two.');
  const { sent } = await cleaned([
    user('Task.'),
    stopped('One.'),
    notice('Go on.'),
    next,
    result('Text.'),
    notice('A note.'),
  ]);
  assert.deepEqual(sent[1], { ...next, content: [thought('One.\n\nTwo.'), CALL] });
  assert.equal(sent.length, 4);
});

test('on pi-ai a recap goes only where the next reply can carry its thought', async () => {
  const [recap, carrier] = [
    notice('So far: One.', 'Go on.'),
    acting('Two.', { thinkingSignature: 'reasoning' }, 'pi-ai'),
  ];
  assert.equal(
    (await cleaned([user('Task.'), stopped('One.'), recap, stopped('Two.'), notice('Again.')])).sent.length,
    5,
  );
  assert.equal((await cleaned([user('Task.'), stopped('One.'), recap, carrier, result('Text.')])).sent.length, 3);
});

test('any history keeps all but loops and notices, has no two replies in a row, and grows only at its end', async () => {
  const steps = {
    cut: (n) => [stopped(`thought${n}.`), notice('Go on.')],
    sung: (n) => [acting(`thought${n}.LOOP`), result(`result${n}.`)],
    noted: (n) => [acting(`thought${n}.`), result(`result${n}.`), notice('A note.')],
    signed: (n) => [acting(`thought${n}.`, { signature: 'EqQB' }), result(`result${n}.`)],
    announced: (n) => [message('assistant', { kind: 'model' }, text(`text${n}.`)), notice('Do it.')],
    asked: (n) => [message('assistant', { kind: 'model' }, text(`text${n}.`)), user(`user${n}.`)],
  };
  const property = fc.asyncProperty(
    fc.array(fc.constantFrom(...Object.keys(steps)), { maxLength: 20 }),
    async (kinds) => {
      const messages = [user('Task.'), ...kinds.flatMap((kind, n) => steps[kind](n))];
      const { cleaning, sent } = await cleaned(messages);
      const words = (list) =>
        JSON.stringify(list)
          .match(/(thought|result|text|user)\d+\./g)
          ?.sort();

      assert.deepEqual(words(sent), words(messages));
      assert.doesNotMatch(JSON.stringify(sent), /LOOP/);
      assert.ok(sent.every(({ role }, n) => role !== 'assistant' || sent[n - 1].role !== 'assistant'));
      assert.ok(
        sent.every(({ content, source }) => (source.replayState?.blocks.length ?? content.length) === content.length),
      );
      assert.deepEqual(cleaning.applyTo([...messages, ...steps.noted(99)]).slice(0, sent.length), sent);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
