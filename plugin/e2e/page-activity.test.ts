import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import { logIn } from './testing/api.ts';
import {
  button,
  closeSettings,
  field,
  focusedName,
  newSession,
  openSettings,
  save,
  sharingWeb,
  shows,
  stored,
} from './testing/browser.ts';
import { answer, bash, sing, singInChinese, THOUGHT, tic, times } from './testing/script.ts';

const test = sharingWeb();

// First, while this dsh has no other session.
test('past sessions are checked, and a suggested phrase is added with one click', {
  settings: { mode: 'off' },
}, async (web) => {
  const { dsh, page, turn } = web;
  const song = { think: THOUGHT + 'Onward now.\n\nOff we go.\n\n'.repeat(200) };
  dsh.model.play([{ parts: [song, { say: 'Done.' }], deltaLength: 100 }]);
  await turn('Fix the build.');
  await turn('And the tests.');
  const past = (await openSettings(page)).getByTestId('past-sessions');
  await button(past, 'Check my past sessions').click();
  await shows(past.getByTestId('sessions-count'), '1');
  await shows(past.getByTestId('worst-session'), /^A scripted session.*Characters in loops [\d,]{5}.*session-/);

  await past.locator('.rg-offer', { hasText: 'Onward now.' }).getByRole('button').click();
  await past.getByText('“Onward now.” is listed.').waitFor();
  assert.equal(stored(dsh).phrases.at(-1), 'Onward now.');
});

test('history shows each cut as text, is filtered, and is erased only after a question', {}, async (web) => {
  const { dsh, page, turn } = web;
  const markup = '<img src=x onerror="window.injected = true"><b>bold</b>';
  dsh.model.play([singInChinese(), sing(`${THOUGHT}The page holds ${markup} in its header.\n\n`), answer('All done.')]);
  await newSession(page);
  await turn('Fix the build.');

  const section = await openSettings(page);
  const entries = section.getByTestId('history-entry');
  await shows(entries.first(), /^Cut · FillersAnswered.*\d:\d\d.*A scripted session.*DeepSeek/);
  await shows(entries.last(), /^Cut · FillersLooped again/);
  const excerpt = await entries.first().getByTestId('excerpt').textContent();
  assert.ok(excerpt.includes(`${markup} in its header.\ncutLet me go.`), excerpt);
  assert.deepEqual([await section.locator('img, b').count(), await page.evaluate('window.injected')], [0, undefined]);
  await shows(section.getByTestId('chart'), /50% did not loop again \(1 of 2/);
  const figures = (table) => section.getByRole('table', { name: table }).getByRole('cell').allTextContents();
  assert.deepEqual(await figures('By model'), ['2', '0', '1', '1', '2']);
  assert.deepEqual(await figures('By remedy'), ['1', '0', '0', '1', '1', '1', '0', '1', '0', '1']);

  await field(section, 'Outcome').selectOption({ label: 'Looped again' });
  await shows(section.getByTestId('matches'), 'Matching records: 1');
  await section.getByRole('searchbox').fill('HEADER fillers');
  await shows(section.getByTestId('matches'), 'Matching records: 0');
  await field(section, 'Outcome').selectOption({ label: 'All outcomes' });
  await shows(section.getByTestId('matches'), 'Matching records: 1');

  // An unsaved edit to the list neither brings the phrase back nor conflicts with its removal.
  await button(section, 'Remove 做。').click();
  const removal = entries.getByRole('button', { name: /^Remove “.*” from the phrases/ });
  const [, phrase] = (await removal.textContent()).split(/[“”]/);
  await removal.dblclick({ delay: 100 });
  await button(entries, 'Undo').waitFor();
  await save(section);
  const listed = [phrase, '做。', '好。'].filter((one) => stored(dsh).phrases.includes(one));
  assert.deepEqual(listed, ['好。']);

  const folder = join(dsh.home, 'repeat-guard');
  const onDisk = () =>
    readdirSync(folder, { recursive: true })
      .map((name) => join(folder, name))
      .some((path) => statSync(path).isFile() && readFileSync(path, 'utf8').includes('parser'));
  await button(section, 'Clear history').click();
  assert.equal(await focusedName(page), 'Cancel');
  await page.keyboard.press('Enter');
  assert.ok(onDisk());
  await button(section, 'Clear history').click();
  await button(section, 'Erase').click();
  await section.getByText('The history is empty.').waitFor();
  assert.ok(!onDisk());
  await shows(section.getByTestId('cut-count'), '2');
});

test('notes, questions and ended turns are counted beside the cuts', { settings: { maxSteps: 4 } }, async (web) => {
  web.dsh.model.play([{ parts: [{ think: THOUGHT }] }, ...[1, 2, 3, 4].map((n) => bash('ls', `Attempt ${n}`))]);
  await newSession(web.page);
  await web.turn('Fix the build.');
  const section = await openSettings(web.page);
  for (const [kind, count] of Object.entries({ ended: '1', note: '1', continuation: '1', cut: '0' })) {
    await shows(section.getByTestId(`${kind}-count`), count);
  }
  await field(section, 'Rule').selectOption({ label: 'Step limit' });
  await shows(section.getByTestId('matches'), 'Matching records: 1');
  await shows(section.getByTestId('history-entry'), /^Stop · Step limitTurn ended/);
});

test("the chart's days are the browser's, as the rows' are", {}, async ({ dsh, page, turn, newTab }) => {
  dsh.model.play([sing(), answer('Done.')]);
  await newSession(page);
  await turn('Fix the build.');
  // 26 hours apart, so that at least one has another date than the engine.
  for (const timezoneId of ['Pacific/Kiritimati', 'Etc/GMT+12']) {
    const section = await openSettings(await newTab({ timezoneId }));
    const time = new Date(await section.getByTestId('history').locator('time').getAttribute('datetime'));
    const date = time.toLocaleDateString('en', { month: 'numeric', day: 'numeric', timeZone: timezoneId });
    await section.getByRole('img', { name: `${date}: 1 cut, 1 did not loop again` }).waitFor();
  }
});

test('a model that is often cut for one filler is offered a higher threshold', {}, async ({ dsh, page, turn }) => {
  await newSession(page);
  for (let cuts = 0; cuts < 5; cuts++) {
    dsh.model.play([tic('Uncut.'), answer(`Answer ${cuts}.`)]);
    await turn(`Task ${cuts}.`);
  }
  const advice = (await openSettings(page)).getByTestId('advice');
  await button(advice, 'Let a single filler pass for this model').click();
  await shows(advice, /no longer cut for a single filler/);
  assert.deepEqual(stored(dsh).models, [{ match: dsh.model.requests.at(-1).body.model, threshold: 2 }]);

  await closeSettings(page);
  dsh.model.play([tic('Left alone.'), answer('Cut again.')]);
  await turn('Once more.');
  await page.getByText('Left alone.').waitFor();
});

test('the history calls a session what the sidebar does', {}, async ({ dsh, page, server, turn }) => {
  await newSession(page);
  dsh.model.play([sing(), answer('Done.')]);
  await turn('Fix the build.');
  const section = await openSettings(page);
  const sessionId = await section.locator('[title^=session-]').getAttribute('title');
  const { call } = await logIn(server.url);
  await call('session/rename', { args: { request: { sessionId, title: 'Linker trouble' } } });
  await section.getByRole('searchbox').fill('linker trouble');
  await shows(section.getByTestId('matches'), 'Matching records: 1');
  await shows(section.getByTestId('history-entry'), /Linker trouble/);
});

test('a long scan shows how far it is, and can be stopped', {}, async ({ dsh, page }) => {
  const past = (await openSettings(page)).getByTestId('past-sessions');
  // Much to read, and little to store.
  const folder = join(dsh.home, 'sessions/many');
  const frame = (row, count = 1) => zstdCompressSync(`${JSON.stringify(row)}\n`.repeat(count));
  const data = { source: { kind: 'user' }, content: [{ type: 'text', text: THOUGHT }] };
  const events = frame({ type: 'user/message', data }, 1000);
  for (const id of times(1000, (n) => `session-${n}`)) {
    const header = frame({ type: 'session', version: 4, id, createdAt: Date.now(), cwd: dsh.workspace });
    mkdirSync(join(folder, id), { recursive: true });
    writeFileSync(join(folder, id, 'session.v4.jsonl.zstd'), Buffer.concat([header, events]));
  }
  await button(past, 'Check my past sessions').click();
  await past.getByRole('progressbar', { name: /^Read [1-9]\d* of 10\d\d sessions$/ }).waitFor();
  await button(past, 'Stop').click();
  await button(past, 'Check my past sessions').waitFor();
  assert.equal(await past.getByTestId('sessions-count').count(), 0);
  rmSync(folder, { recursive: true });
});
