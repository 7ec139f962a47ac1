import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as settle } from 'node:timers/promises';
import { WaitBudget } from './waitbudget.ts';

/** Waits for `count` replies that each take `replyMs` on a mock clock. Returns the time spent and the replies used. */
async function waitFor(t, count, replyMs) {
  t.mock.timers.enable({ apis: ['setTimeout', 'Date'] });
  t.mock.method(performance, 'now', () => Date.now());
  t.mock.getter(performance.nodeTiming, 'idleTime', () => Date.now());
  const budget = new WaitBudget(() => {});
  let used = 0;
  for (let n = 0; n < count; n++) {
    let waiting = true;
    void budget.wait(new Promise((resolve) => setTimeout(resolve, replyMs, 1))).then((reply) => {
      used += reply ?? 0;
      waiting = false;
    });
    for (await settle(); waiting; await settle()) t.mock.timers.tick(1);
  }
  return { spent: Date.now(), used };
}

for (const replyMs of [20, 400, 60_000]) {
  test(`replies that take ${replyMs} ms delay a turn by under a second in all`, async (t) => {
    const { spent } = await waitFor(t, 500, replyMs);
    assert.ok(spent > 700 && spent < 1000, `${spent} ms`);
  });
}

test('prompt replies never use it up', async (t) => {
  assert.equal((await waitFor(t, 3000, 1)).used, 3000);
});
