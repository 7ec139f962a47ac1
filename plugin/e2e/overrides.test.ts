// Settings for one model, and for one run.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { guardLines, startDsh } from './testing/dsh.ts';
import { answer, sing, times, write } from './testing/script.ts';

const threeSteps = [...times(3, (n) => write(`${n}.txt`, `Part ${n}.`)), answer('Done.')];

for (const [route, prompt] of [
  ['deepseek', 'The first match.'],
  ['openai-completions', 'For every other model.'],
]) {
  test(`on the ${route} route the first entry of models that matches applies`, async (t) => {
    const models = [
      { match: 'glm-*', mode: 'off' },
      { match: 'DeepSeek-*', resumePrompt: 'The first match.' },
      { match: 'deepseek-*flash', resumePrompt: 'A later match.' },
    ];
    const settings = { resumePrompt: 'For every other model.', foldSummary: 'Shared.', models };
    const dsh = await startDsh(t, { route, settings, script: [sing(), answer('Done.')] });
    await dsh.ask();

    const [{ content, source }] = dsh.logs()[0].notices;
    assert.deepEqual([content.at(-1).text, source.summary], [prompt, 'Shared.']);
  });
}

test('REPEAT_GUARD_SETTINGS binds one run, over the saved values and the models, and changes neither', async (t) => {
  const settings = { maxSteps: 50, models: [{ match: '*', maxSteps: 40 }] };
  const dsh = await startDsh(t, { script: threeSteps, settings, env: { REPEAT_GUARD_SETTINGS: 'ci.json' } });
  writeFileSync(join(dsh.workspace, 'ci.json'), '\ufeff{\r\n  "maxSteps": 2\r\n}\r\n');
  const bound = await dsh.ask();
  assert.match(bound.stdout, /^\[Repeat Guard\] .* 2 \(maxSteps\)/, bound.stderr);
  assert.deepEqual(JSON.parse(readFileSync(join(dsh.home, 'repeat-guard/settings.json'), 'utf8')), settings);

  delete dsh.env.REPEAT_GUARD_SETTINGS;
  dsh.model.play(threeSteps);
  assert.equal((await dsh.ask()).stdout, 'Done.\n');
});

test('a REPEAT_GUARD_SETTINGS file that is missing is named, and the run is still guarded', async (t) => {
  const dsh = await startDsh(t, { script: [sing(), answer('Done.')], env: { REPEAT_GUARD_SETTINGS: 'absent.json' } });
  const run = await dsh.ask();
  assert.equal(run.stdout, 'Done.\n');
  assert.match(guardLines(run).join('\n'), /absent\.json/);
});
