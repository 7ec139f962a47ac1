// The page's requests, sent to a real `dsh web` as the browser sends them.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { logIn } from './testing/api.ts';
import { settingsFile } from './testing/browser.ts';
import { HOSTS, OLDEST_HOST, startDsh } from './testing/dsh.ts';

for (const host of HOSTS) {
  test(`dsh ${host}: the page's route refuses what dsh's own routes refuse`, async (t) => {
    const dsh = await startDsh(t, { host, profile: 'web', script: [] });
    const { cookie, post } = await logIn((await dsh.web()).url);
    const ours = host === OLDEST_HOST ? ['/repeat-guard', 'call'] : ['/api', 'repeat-guard/call'];
    const theirs = ['/api', host === OLDEST_HOST ? 'settings.describe' : 'settings/describe'];
    const switchOff = { method: 'save', params: { values: { mode: 'off' } } };
    const stored = () => settingsFile(dsh);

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
