import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { HOSTS, MAIN_HOST, startDsh } from './testing/dsh.ts';
import { history } from './testing/ledger.ts';
import { answer, sing, THOUGHT, tic } from './testing/script.ts';

const patch = (model) => [
  {
    id: 'llm-pi-ai',
    config: {
      providers: {
        local: {
          apiKeyEnv: 'DEEPSEEK_API_KEY',
          api: 'openai-completions',
          baseURL: `${model.url}/v1`,
          models: [{ id: 'qwen', contextWindow: 262144, maxTokens: 32768 }],
        },
      },
    },
  },
  { id: 'agent-default-model', config: { provider: 'local', model: 'qwen' } },
];

const timesIn = (request, text) => request.transcript.split(text.trim()).length - 1;

// The scripted model rejects an empty assistant message, so an answer shows that the request was valid.
for (const host of HOSTS) {
  describe(`the pi-ai route of dsh ${host}`, () => {
    test('the kept reasoning reaches the model once, and the loop does not', async (t) => {
      const dsh = await startDsh(t, { host, patch, script: [sing(), answer('Done.')] });
      const run = await dsh.ask();

      assert.equal(run.stdout, 'Done.\n', run.stderr);
      const [sung, resumed] = dsh.model.requests;
      assert.equal(sung.body.model, 'qwen');
      assert.equal(await sung.aborted, true);
      assert.deepEqual(resumed.body.messages.slice(0, sung.body.messages.length), sung.body.messages);
      assert.deepEqual([timesIn(resumed, THOUGHT), timesIn(resumed, 'Let me go')], [1, 0]);
    });

    test('the reasoning of an unfinished step reaches the model once', async (t) => {
      const dsh = await startDsh(t, { host, patch, script: [{ parts: [{ think: THOUGHT }] }, answer('Done.')] });
      assert.equal((await dsh.ask()).stdout, 'Done.\n');
      assert.equal(timesIn(dsh.model.requests[1], THOUGHT), 1);
    });

    test('a lone filler cuts only where the route sends cut reasoning back', async (t) => {
      const dsh = await startDsh(t, { host, patch, script: [tic('Uncut.'), answer('Resumed.')] });
      const { stdout } = await dsh.ask();
      assert.deepEqual(
        [stdout, history(dsh)],
        host === MAIN_HOST ? ['Uncut.\n', []] : ['Resumed.\n', ['cut phrase recovered']],
      );
    });
  });
}
