// Servers that speak chat completions, each with rules of its own. The scripted model plays the one that a model is named after.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { HOSTS, startDsh } from './testing/dsh.ts';
import { history } from './testing/ledger.ts';
import { holdsSong, startPoisoned } from './testing/poisoned.ts';
import { routePatch } from './testing/routes.ts';
import { answer, bash, runawayWrite, sing, THOUGHT, tic, times, write } from './testing/script.ts';

const served = (id, off?) => (model) => routePatch('openai-completions', model.url, [id], off);
const work = (n) => write(`part${n}.txt`, `This is part ${n}.`);
const timesIn = ({ transcript }, text) => transcript.split(text.trim()).length - 1;
const records = ({ home }) => JSON.parse(readFileSync(join(home, 'repeat-guard/ledger.json'), 'utf8')).history;
const rungs = (dsh) => records(dsh).map(({ rung }) => rung);

for (const host of HOSTS) {
  describe(`dsh ${host}`, () => {
    test('a listed phrase cuts at once, and the thought goes back as reasoning', async (t) => {
      const dsh = await startDsh(t, { host, patch: served('qwen'), script: [tic('Uncut.'), answer('Resumed.')] });
      assert.deepEqual([(await dsh.ask()).stdout, history(dsh)], ['Resumed.\n', ['cut phrase recovered']]);

      const [cut, resumed] = dsh.model.requests;
      assert.deepEqual(resumed.body.messages.slice(0, -2), cut.body.messages);
      assert.equal(resumed.messages.at(-2).reasoning, THOUGHT);
      assert.deepEqual([timesIn(resumed, THOUGHT), timesIn(resumed, 'Let me go')], [1, 0]);
    });

    test('a stopped flood of calls keeps its reasoning', async (t) => {
      const flood = { parts: times(200, () => bash('ls').parts[0]), pace: 20 };
      const dsh = await startDsh(t, { host, patch: served('qwen'), script: [flood, answer('Done.')] });
      assert.equal((await dsh.ask()).stdout, 'Done.\n');
      const step = dsh.model.requests[1].messages.find(({ calls }) => calls?.length);
      assert.deepEqual([step.reasoning, step.calls.length < 200], ['This takes a tool.', true]);
    });

    test("Ollama's repetition error is a cut, and the thought goes back in Ollama's field once that is known", async (t) => {
      const failing = { parts: [{ think: THOUGHT }, { error: 'prediction aborted, token repeat limit reached' }] };
      const dsh = await startDsh(t, { host, patch: served('ollama'), script: [failing, work(1), answer('Done.')] });
      const run = await dsh.ask();

      assert.deepEqual([run.code, run.stdout], [0, 'Done.\n'], run.stderr);
      assert.deepEqual(history(dsh), ['cut server-repetition recovered']);
      assert.equal(timesIn(dsh.model.requests[2], THOUGHT), 1);
    });

    test('a server that forbids the commonest field refuses it once, and the turn goes on', async (t) => {
      const script = [runawayWrite('notes.md'), work(1), sing(), work(2), answer('Done.')];
      const dsh = await startDsh(t, { host, patch: served('groq'), script });
      const run = await dsh.ask();

      assert.deepEqual([run.code, run.stdout], [0, 'Done.\n'], run.stderr);
      assert.equal(dsh.model.refusals.splice(0).length, 1);
      assert.equal(timesIn(dsh.model.requests.at(-1), THOUGHT), 1);
    });

    test('a model whose `off` maps to nothing is not said to have run without thinking', async (t) => {
      const dsh = await startDsh(t, { host, patch: served('qwen', null), script: [sing()] });
      assert.equal((await dsh.ask()).code, 1);
      assert.ok(dsh.model.requests.every(({ body }) => body.reasoning_effort === 'high'));
      assert.ok(!rungs(dsh).includes('thinking-off'), rungs(dsh).join());
    });
  });
}

test("OpenRouter's reasoning details are cleaned too, and keep their form", async (t) => {
  const dsh = await startPoisoned(t, { patch: served('openrouter') }, () => answer('Second.'));
  assert.equal((await dsh.askAgain('Go on.')).stdout, 'Second.\n');

  const [details] = dsh.model.requests.at(-1).body.messages.find(({ tool_calls }) => tool_calls).reasoning_details;
  assert.deepEqual(
    [details.type, details.format, details.text.startsWith(THOUGHT)],
    ['reasoning.text', 'unknown', true],
  );
  assert.deepEqual(dsh.model.requests.map(holdsSong), [true, true, false]);
});

test('an empty response, which dsh retries, does not throw the cleaning away', async (t) => {
  const replies = [work(1), { parts: [] }, answer('Second.')];
  const dsh = await startPoisoned(t, { patch: served('qwen') }, () => replies.shift());
  assert.equal((await dsh.askAgain('Go on.')).stdout, 'Second.\n');
  assert.deepEqual(dsh.model.requests.map(holdsSong), [true, true, false, false, false]);
});

test('a cleaned history that is refused is given up, and is not claimed as tried', async (t) => {
  const dsh = await startPoisoned(t, { patch: served('qwen') }, () => ({
    parts: [],
    refusal: [400, 'the history was changed'],
  }));
  const run = await dsh.askAgain('Go on.');

  assert.match(run.stdout, /^\[Repeat Guard\] /);
  // It is tried at the second resume, and again at its own rung.
  assert.equal(dsh.model.requests.filter((request) => !holdsSong(request)).length, 2);
  assert.ok(!rungs(dsh).includes('clean'), rungs(dsh).join());
});

test('a loop on the fallback model is recorded under that model', async (t) => {
  const dsh = await startDsh(t, { route: 'openai-completions', script: [sing()], settings: { fallbackModel: 'glm' } });
  await dsh.ask();
  assert.deepEqual(
    records(dsh).map(({ model }) => model),
    dsh.model.requests.map(({ body }) => body.model),
  );
  assert.ok(dsh.model.requests.some(({ body }) => body.model === 'glm'));
});
