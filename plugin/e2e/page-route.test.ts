// The page's requests, sent to a real `dsh web` as the browser sends them.

import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { HOSTS, MAIN_HOST, OLDEST_HOST, ROOT, startDsh, until } from './testing/dsh.ts';
import { answer, sing, THOUGHT } from './testing/script.ts';

async function logIn(t, options) {
  const dsh = await startDsh(t, { ...options, profile: 'web' });
  const { url } = await dsh.web();
  const cookies = (await fetch(url, { redirect: 'manual' })).headers.getSetCookie();
  const cookie = cookies.map((line) => line.split(';')[0]).join('; ');
  const post = (channel, method, payload, headers = { cookie }) =>
    fetch(new URL(`${channel}/${method}`, url), {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
    });
  async function call(method, payload) {
    const { result } = await (await post('/api', method, payload)).json();
    assert.ok(result.ok, JSON.stringify(result));
    return result.value;
  }
  return { dsh, cookie, post, call };
}

for (const host of HOSTS) {
  test(`dsh ${host}: the page's route refuses what dsh's own routes refuse`, async (t) => {
    const { dsh, cookie, post } = await logIn(t, { host, script: [] });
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

test(`dsh ${MAIN_HOST}: a cut is counted, a saved phrase is obeyed, the command switches, and the counter resets`, async (t) => {
  const { dsh, call } = await logIn(t, { script: [] });
  const ask = (method, params = {}) => call('repeat-guard/call', { method, params });
  const { sessionId } = await call('session/create', { args: { request: { cwd: dsh.workspace } } });
  const command = async (line) =>
    (await call('commands/execute', { args: { agentId: sessionId, line, submittedAttachments: [] } })).result.text;
  let turns = 0;
  async function cutsAfter(...script) {
    dsh.model.play(script);
    const request = { requestId: randomUUID(), sessionId, mode: 'queue', content: [{ type: 'text', text: 'Go on.' }] };
    await call('session/prompt', { args: { request } });
    turns++;
    await until('the turn ends', () => dsh.logs()[0]?.of('turn/end').length === turns);
    return (await ask('activity')).counts.cut;
  }

  const { state, dshVersion } = await ask('status');
  assert.deepEqual([state, dshVersion], ['guarding', MAIN_HOST]);
  assert.equal((await ask('form')).schema.properties.threshold.default, 1);
  assert.equal(await cutsAfter(sing(), answer('Done.')), 1);

  assert.equal((await ask('save', { values: { phrases: ['Onward.'], foldSummary: 'Nudged' } })).saved, true);
  assert.equal(await cutsAfter(sing(THOUGHT, 'Onward.\n\n'), answer('Done.')), 2);
  const [{ phrase, outcome }] = (await ask('activity')).history;
  assert.deepEqual([phrase, outcome], ['Onward.', 'recovered']);
  const { count, summary } = await ask('session', { session: sessionId });
  assert.deepEqual([count, summary], [2, 'Nudged']);

  const briefSong = { parts: [{ think: THOUGHT + 'Onward.\n\n'.repeat(40) }, { say: 'Done.' }] };
  assert.match(await command('/repeat-guard off'), /off for this session/);
  assert.equal(await cutsAfter(briefSong, answer('Done.')), 2);
  assert.match(await command('/repeat-guard on'), /guarding/);
  assert.equal(await cutsAfter(briefSong, answer('Done.')), 3);

  await ask('resetCounter');
  assert.deepEqual((await ask('activity')).counts, {});
});

test(`dsh ${MAIN_HOST}: its Plugins page is given the icon and both titles`, async (t) => {
  const { call } = await logIn(t, { script: [] });
  const { meta } = (await call('pluginManager/listBundles', { args: {} })).find(
    ({ name }) => name === 'dsh-repeat-guard-go',
  );
  assert.deepEqual(meta.title, { en: 'Repeat Guard', zh: '复读打断' });
  assert.equal(
    meta.icon,
    `data:image/svg+xml;base64,${readFileSync(join(ROOT, 'configform/page/icon.svg'), 'base64')}`,
  );
});
