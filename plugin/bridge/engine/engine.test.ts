import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { setImmediate as settle } from 'node:timers/promises';
import { scratchFolder } from '../../e2e/testing/dsh.ts';
import { Engine } from './engine.ts';
import { Outage } from './outage.ts';

/** Lets the engine fail `count` times, and returns the delays that it asked for. */
async function retryDelays(t, enginePath, count) {
  const stderr = t.mock.method(process.stderr, 'write', () => true);
  const retries = [];
  t.mock.method(globalThis, 'setTimeout', (run, delay) => ({ unref: () => retries.push({ run, delay }) }));
  const engine = new Engine(
    {
      packageRoot: scratchFolder(),
      agent: 'dsh',
      home: scratchFolder(),
      platform: process.platform,
      env: { REPEAT_GUARD_ENGINE: enginePath },
    },
    {},
  );
  void engine.start();
  for (let n = 0; n < count; n++) {
    retries[n - 1]?.run();
    while (retries.length === n) await settle();
  }
  assert.deepEqual([(await engine.status()).state, stderr.mock.callCount()], ['down', 1]);
  return retries.map(({ delay }) => delay);
}

// Node reports the first as an event, and throws the second from `spawn`, as it does for a busy file.
for (const [fault, path] of [
  ['is missing', join(scratchFolder(), 'absent')],
  ['cannot be spawned', join(process.execPath, 'engine')],
]) {
  test(`an engine that ${fault} is tried again with exponential back-off`, async (t) => {
    const doubling = Array.from({ length: 10 }, (_, n) => 100 * 2 ** n);
    assert.deepEqual(await retryDelays(t, path, 12), [...doubling, 60_000, 60_000]);
  });
}

test('a package that yields no engine is tried again each minute', async (t) => {
  assert.deepEqual(await retryDelays(t, '', 2), [60_000, 60_000]);
});

test('a start that Windows refuses by policy names Smart App Control', () => {
  const { en, zh } = Outage.from(new Error('spawn UNKNOWN'), 'win32').reason;
  assert.match(en + zh, /Smart App Control.*智能应用控制/);
  assert.doesNotMatch(Outage.from(new Error('spawn engine.exe ENOENT'), 'win32').message, /Smart App/);
  assert.doesNotMatch(Outage.from(new Error('spawn UNKNOWN'), 'linux').message, /Smart App/);
});
