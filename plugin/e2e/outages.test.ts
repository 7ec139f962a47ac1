// An engine that stumbles at the worst moment loses nothing.

import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { onEachAgent, onEachHost } from './testing/agents.ts';
import { scratchFolder, unpackedTarball, until } from './testing/dsh.ts';
import { eventsIn, noteEvents } from './testing/giveup.ts';
import { history } from './testing/ledger.ts';
import { holdsSong, startPoisoned } from './testing/poisoned.ts';
import { POSIX_ONLY } from './testing/processes.ts';
import { answer, bash, forever, sing, times, write } from './testing/script.ts';

const program = join(unpackedTarball(), `plugin/engines/${process.platform}-${process.arch}/dsh-repeat-guard`);

function flakyEngine() {
  const folder = scratchFolder();
  const [path, starts] = [join(folder, 'engine'), join(folder, 'starts')];
  const command = [process.execPath, join(import.meta.dirname, 'testing/flaky.mjs'), folder, program];
  writeFileSync(path, `#!/bin/sh\nexec '${command.join("' '")}' "$@"\n`, { mode: 0o755 });
  return {
    env: { REPEAT_GUARD_ENGINE: path },
    /** At the next message that matches. */
    fail: (how, at) => writeFileSync(join(folder, 'fault.json'), JSON.stringify({ how, at })),
    hasFailed: () => !existsSync(join(folder, 'fault.json')),
    started: (count) =>
      until(`${count} engines have started`, () => existsSync(starts) && readFileSync(starts).length >= count),
  };
}

const after = (wait, reply) => ({ ...reply, parts: [{ wait }, ...reply.parts] });

onEachHost((start) => {
  for (const how of ['dies', 'dies before it answers', 'freezes']) {
    test(`an engine that ${how} at the ending drops neither the record nor onGiveUp`, POSIX_ONLY, async (t) => {
      const engine = flakyEngine();
      engine.fail(how, 'remedy/applied');
      const settings = { maxResumes: 0, onGiveUp: noteEvents() };
      const agent = await start(t, { env: engine.env, settings, script: [after(() => engine.started(1), sing())] });
      const run = await agent.ask();

      assert.deepEqual([run.code, engine.hasFailed()], [1, true], run.stderr);
      assert.match(history(agent).join(), /^cut \w+ gave-up$/);
      await until('onGiveUp has run', () => eventsIn(agent).length);
      assert.deepEqual(
        eventsIn(agent).map(({ session }) => session),
        [agent.sessionId()],
      );
    });
  }
});

onEachAgent((start) => {
  test('restarts of the engine refill no tool counter', POSIX_ONLY, async (t) => {
    async function spin(restartsAt) {
      const engine = flakyEngine();
      const script = (_, n) => {
        if (restartsAt.includes(n + 1)) engine.fail('dies', 'step/open');
        const started = () => engine.started(1 + restartsAt.filter((at) => at <= n).length);
        return n < 40 ? after(started, bash('cat absent.toml', `Read it, try ${n}`)) : answer('Never ended.');
      };
      const agent = await start(t, { env: engine.env, script });
      assert.match((await agent.ask()).stdout, /^\[Repeat Guard\] /);
      return [agent.model.requests.length, history(agent)];
    }
    assert.deepEqual(await spin([2, 4, 6]), await spin([]));
  });

  for (const how of ['is slow', 'dies for good']) {
    test(`a cleaned history stays the same when the engine ${how}`, POSIX_ONLY, async (t) => {
      const engine = flakyEngine();
      const work = [...times(12, (n) => write(`part${n}.txt`, `This is part ${n}.`)), answer('Second.')];
      const agent = await startPoisoned(
        t,
        { env: engine.env },
        () => {
          if (work.length === 12) engine.fail(how, 'step/open');
          return work.shift();
        },
        start,
      );
      const run = await agent.askAgain('Go on.');

      assert.equal(run.stdout, 'Second.\n', run.stderr);
      assert.match(run.stderr, /the engine (is slow|stopped)/);
      assert.deepEqual(agent.model.requests.slice(-13).filter(holdsSong), []);
    });
  }

  test('the kept part of an answer is delivered even if the engine never comes back', POSIX_ONLY, async (t) => {
    const engine = flakyEngine();
    engine.fail('dies for good', 'remedy/applied');
    const looping = {
      parts: [{ say: forever('The cause is the parser.\n\n', 'I will now summarise the findings.\n') }],
    };
    const script = [after(() => engine.started(1), looping), answer('The fix is a newer grammar.')];
    const run = await (await start(t, { env: engine.env, script })).ask();

    assert.equal(run.code, 0, run.stderr);
    assert.match(
      run.stdout,
      /^The cause is the parser\.\n\n(I will now summarise the findings\.\n)?The fix is a newer grammar\.\n$/,
    );
  });
});
