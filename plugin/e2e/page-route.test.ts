// The page's requests, sent to a real `dsh web` as the browser sends them.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { logIn } from './testing/api.ts';
import { HOSTS, MAIN_HOST, OLDEST_HOST, startDsh, until } from './testing/dsh.ts';
import { answer, THOUGHT } from './testing/script.ts';

async function serve(t, host) {
  const dsh = await startDsh(t, { host, profile: 'web', script: [] });
  return { dsh, ...(await logIn((await dsh.web()).url)) };
}

for (const host of HOSTS) {
  test(`dsh ${host}: the page's route refuses what dsh's own routes refuse`, async (t) => {
    const { dsh, cookie, post } = await serve(t, host);
    const ours = host === OLDEST_HOST ? ['/repeat-guard', 'call'] : ['/api', 'repeat-guard/call'];
    const theirs = ['/api', host === OLDEST_HOST ? 'settings.describe' : 'settings/describe'];
    const switchOff = { method: 'save', params: { values: { mode: 'off' } } };
    const stored = () => readFileSync(join(dsh.home, 'repeat-guard/settings.json'), 'utf8');

    const strangers = [{ cookie, origin: 'http://another-site.invalid' }];
    if (host !== OLDEST_HOST) strangers.push({}); // not logged in; the oldest host has no login
    for (const headers of strangers) {
      const { status } = await post(...theirs, {}, headers);
      assert.ok([401, 403].includes(status), `dsh's own route answered ${status}`);
      assert.equal((await post(...ours, switchOff, headers)).status, status);
    }
    assert.throws(stored, { code: 'ENOENT' });

    assert.equal((await (await post(...ours, switchOff)).json()).result.value.saved, true);
    assert.match(stored(), /"mode": "off"/);
  });
}

// What the chat would show, which that host's wheel cannot draw.
test(`dsh ${MAIN_HOST}: the command switches a session off and on, and the indicator's count follows`, async (t) => {
  const { dsh, call, createSession } = await serve(t, MAIN_HOST);
  const { sessionId, prompt, command } = await createSession(dsh.workspace);
  let turns = 0;
  async function cutsAfterASong() {
    dsh.model.play([{ parts: [{ think: THOUGHT + 'Let me go.\n\n'.repeat(40) }, { say: 'Done.' }] }, answer('Done.')]);
    await prompt('Go on.');
    turns++;
    await until('the turn ends', () => dsh.logs()[0]?.of('turn/end').length === turns);
    return (await call('repeat-guard/call', { method: 'session', params: { session: sessionId } })).count;
  }

  assert.match(await command('/repeat-guard'), /guarding/);
  assert.equal(await cutsAfterASong(), 1);
  assert.match(await command('/repeat-guard off'), /off for this session/);
  assert.equal(await cutsAfterASong(), 1);
  assert.match(await command('/repeat-guard on'), /guarding/);
  assert.equal(await cutsAfterASong(), 2);
});
