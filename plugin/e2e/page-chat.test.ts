// What shows in the conversation. Only the oldest host can draw one; page-route.test.ts has the main host's side.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { newSession, send, shows, startWeb } from './testing/browser.ts';
import { answer, sing, THOUGHT } from './testing/script.ts';

test("the indicator appears with a session's first cut, and shows the latest summary as text", async (t) => {
  const { dsh, page, turn } = await startWeb(t, { script: [sing(), answer('Done.')] });
  const indicator = page.getByTestId('repeat-guard-indicator');
  await turn('Fix the build.');
  await shows(indicator, 'Repeat Guard: 1 cut · Repetition cut; back to work');

  dsh.writeSettings({ foldSummary: '<b>Nudged</b>' });
  dsh.model.play([sing(), answer('Done.')]);
  await turn('Again.');
  await shows(indicator, 'Repeat Guard: 2 cuts · <b>Nudged</b>');

  await newSession(page);
  dsh.model.play([answer('No loop here.')]);
  await turn('Something else.');
  await page.getByText('No loop here.').waitFor();
  assert.equal(await indicator.count(), 0);
});

test('/repeat-guard shows the status, and off and on switch one session alone', async (t) => {
  const briefSong = (text) => ({ parts: [{ think: THOUGHT + 'Let me go.\n\n'.repeat(40) }, { say: text }] });
  const { dsh, page } = await startWeb(t, { script: [answer('Hello there.')] });
  async function turn(name) {
    dsh.model.play([briefSong(`${name} was left alone.`), answer(`${name} was cut.`)]);
    await send(page, name);
    return page.getByText(new RegExp(`^${name} was`)).textContent();
  }
  const command = async (text, reply) => {
    const replies = page.getByText(`Repeat Guard: ${reply}`);
    const earlier = await replies.count();
    await send(page, text);
    await replies.nth(earlier).waitFor();
  };
  await send(page, 'Hello.');
  await page.getByText('Hello there.').waitFor();

  await command('/repeat-guard', 'guarding');
  await command('/repeat-guard off', 'off for this session');
  assert.equal(await turn('One'), 'One was left alone.');
  await command('/repeat-guard on', 'guarding');
  assert.equal(await turn('Two'), 'Two was cut.');
  await command('/repeat-guard off', 'off for this session');
  await newSession(page);
  assert.equal(await turn('Three'), 'Three was cut.');
});
