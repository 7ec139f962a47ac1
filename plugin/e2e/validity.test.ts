// No action of the guard may lead to a request that a provider refuses. The scripted model fails any test in which one does.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { onEachHost } from './testing/agents.ts';
import { OLDEST_HOST } from './testing/dsh.ts';
import { MODELS, ROUTES } from './testing/routes.ts';
import { answer, forever, runawayWrite, sing, THOUGHT, times, write } from './testing/script.ts';

const work = (n) => write(`part${n}.txt`, `This is part ${n}.`);
const hasWorked = ({ messages }) => messages.some(({ role }) => role === 'tool');
const count = (text, part) => text.split(part).length - 1;

onEachHost((start, host) => {
  for (const route of ROUTES) {
    describe(`on the ${route} route`, () => {
      async function play(t, script, settings) {
        const agent = await start(t, { route, script, settings });
        const run = await agent.ask();
        return { agent, run, requests: agent.model.requests };
      }

      test('after a cut and each kind of continuation, the thought reaches the model once', async (t) => {
        const thoughts = ['lexer', 'linker', 'loader'].map((part) => THOUGHT.replace('parser', part));
        const faults = [
          sing(thoughts[0]),
          { parts: [{ think: thoughts[1] }] },
          { parts: [{ think: thoughts[2] }], atOutputLimit: true },
          answer(' '),
        ];
        const { run, requests } = await play(t, [...faults.flatMap((fault, n) => [fault, work(n)]), answer('Done.')]);

        assert.deepEqual([run.code, run.stdout, requests.length], [0, 'Done.\n', 9], run.stderr);
        assert.deepEqual(
          thoughts.map((thought, n) => count(requests[2 * n + 1].transcript, thought.trim())),
          [1, 1, 1],
        );
      });

      test('a stopped call gets a result, and the whole call before it runs', async (t) => {
        const runaway = runawayWrite('notes.md');
        const reply = { ...runaway, parts: [...work(0).parts, ...runaway.parts] };
        // The provider falls silent, and must be hung up on before the next request.
        const script = [
          reply,
          { parts: [{ wait: () => agent.model.requests[0].aborted }, ...work(1).parts] },
          answer('Done.'),
        ];
        const agent = await start(t, { route, script });
        const run = await agent.ask();

        assert.equal(run.stdout, 'Done.\n', run.stderr);
        assert.equal(await agent.model.requests[0].aborted, true);
        assert.deepEqual(
          ['part0.txt', 'notes.md'].map((name) => existsSync(join(agent.workspace, name))),
          [true, false],
        );
      });

      test('a call cut off by the output limit does not run, and the turn goes on', async (t) => {
        const parts = [
          ...work(0).parts,
          { call: 'write', raw: '{"file_path":"notes.md","content":"The first lines of' },
        ];
        const { agent, run, requests } = await play(t, [{ parts, atOutputLimit: true }, work(1), answer('Done.')]);

        assert.deepEqual([run.code, run.stdout], [0, 'Done.\n'], run.stderr);
        assert.match(requests[1].transcript, /output limit/);
        assert.deepEqual(
          ['part0.txt', 'notes.md'].map((name) => existsSync(join(agent.workspace, name))),
          [true, false],
        );
      });

      test('an answer in two blocks that completes a cut one is stored as one, and goes back', async (t) => {
        const cutOff = {
          parts: [{ say: forever('The cause is the parser.\n\n', 'I will now summarise the findings.\n') }],
        };
        const rest = {
          parts: [
            { say: 'The fix is a newer grammar.' },
            { think: 'One thing more.' },
            { say: 'It is in the next release.' },
          ],
        };
        const { agent, run } = await play(t, [cutOff, rest, answer('Reopened.')]);

        assert.match(
          run.stdout,
          /^The cause is the parser\.\s+(I will.*\s+)?The fix is a newer grammar\.\s*It is in the next release\.\n$/,
        );
        if (host !== OLDEST_HOST) assert.equal((await agent.askAgain('Thanks.')).stdout, 'Reopened.\n');
      });

      test('after a step without thinking, thinking is back on', async (t) => {
        const { run, requests } = await play(t, (request) => {
          if (hasWorked(request)) return request.transcript.includes('part1.txt') ? answer('Done.') : work(1);
          return request.thinks ? sing() : work(0);
        });

        assert.equal(run.stdout, 'Done.\n', run.stderr);
        assert.deepEqual(requests.map(({ thinks }) => thinks).slice(-4), [true, false, true, true]);
      });

      test('after a step on the fallback model, the usual one goes on', async (t) => {
        const fallbackModel = MODELS[route][1];
        const script = (request) => {
          if (hasWorked(request)) return answer('Done.');
          return request.body.model === fallbackModel ? work(0) : sing();
        };
        const { run, requests } = await play(t, script, { fallbackModel });

        assert.equal(run.stdout, 'Done.\n', run.stderr);
        const usual = requests[0].body.model;
        assert.deepEqual(requests.map(({ body }) => body.model).slice(-3), [usual, fallbackModel, usual]);
      });

      test('a session that keeps relapsing is cleaned where nothing is signed, and keeps its work', async (t) => {
        const { run, requests } = await play(t, [...times(6, (n) => [sing(), work(n)]).flat(), answer('Done.')]);

        assert.equal(run.stdout, 'Done.\n', run.stderr);
        const { messages, transcript } = requests.at(-1);
        assert.equal(messages.filter(({ role }) => role === 'tool').length, 6);
        const resumes = count(transcript, 'You were interrupted');
        const isSigned = route === 'anthropic-messages' || route === 'openai-responses';
        assert.ok(isSigned ? resumes === 6 : resumes < 6, `${resumes} resumes were sent`);
      });

      test('the whole ladder, the ending, and the next turn', async (t) => {
        const { agent, run } = await play(t, [work(0), sing()]);
        assert.match(run.stdout, /^\[Repeat Guard\] /);
        assert.equal(run.code, 1);

        // The older headless host cannot reopen a session.
        if (host === OLDEST_HOST) return;
        agent.writeSettings({ mode: 'off' });
        agent.model.play([work(1), answer('Reopened.')]);
        const next = await agent.askAgain('Try again.');
        assert.deepEqual([next.code, next.stdout], [0, 'Reopened.\n'], next.stderr);
      });
    });
  }
});
