import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { HOSTS, startDsh, until } from './testing/dsh.ts';
import { eventsIn, noteEvents } from './testing/giveup.ts';
import { call, sing } from './testing/script.ts';

const atOnce = { maxResumes: 0, compactBeforeGivingUp: false };

for (const host of HOSTS) {
  test(`on dsh ${host} a headless run does not wait for onGiveUp, which still runs to its end`, async (t) => {
    const dsh = await startDsh(t, { host, script: [sing()], settings: { ...atOnce, onGiveUp: noteEvents('go') } });
    const run = await dsh.ask();
    assert.deepEqual([run.code, eventsIn(dsh)], [1, []]);

    writeFileSync(join(dsh.home, 'go'), '');
    const { session, model, turn, goalPaused, reason } = await until('onGiveUp has run', () => eventsIn(dsh)[0]);
    assert.deepEqual(
      [session, model, turn, goalPaused],
      [dsh.logs()[0].id, dsh.model.requests[0].body.model, 1, false],
    );
    assert.match(reason.zh, /\p{Script=Han}/u);
  });
}

test("the model's own onGiveUp hears once that a goal was paused", async (t) => {
  const dsh = await startDsh(t, {
    script: [call('create_goal', { objective: 'Ship it.' }), sing()],
    settings: { ...atOnce, models: [{ match: 'deepseek-*', onGiveUp: noteEvents() }] },
  });
  await dsh.ask();
  await until('onGiveUp has run', () => eventsIn(dsh)[0]);
  assert.deepEqual(
    eventsIn(dsh).map(({ goalPaused }) => goalPaused),
    [true],
  );
});

test('a missing onGiveUp program is logged, and the ending is as usual', async (t) => {
  const dsh = await startDsh(t, { script: [sing()], settings: { ...atOnce, onGiveUp: ['no-such-notifier'] } });
  const run = await dsh.ask();
  assert.match(run.stdout, /^\[Repeat Guard\] /);
  for (const log of [run.stderr, readFileSync(join(dsh.home, 'repeat-guard/on-give-up.log'), 'utf8')]) {
    assert.match(log, /onGiveUp failed: .*no-such-notifier/);
  }
});
