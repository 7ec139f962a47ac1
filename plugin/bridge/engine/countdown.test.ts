import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Countdown } from './countdown.ts';

test('a countdown counts ticks that ran, so one long stall of dsh does not end it', (t) => {
  let tick = () => {};
  t.mock.method(globalThis, 'setInterval', (callback) => {
    tick = callback;
    return { unref: () => 1 };
  });
  const expire = t.mock.fn();
  new Countdown(expire).start(1000);

  for (let n = 0; n < 19; n++) tick();
  assert.equal(expire.mock.callCount(), 0);
  tick();
  assert.equal(expire.mock.callCount(), 1);
});
