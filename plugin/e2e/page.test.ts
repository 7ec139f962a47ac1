import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { closeSettings, launchBrowser, newSession, openSettings, send, shows, startWeb } from './testing/browser.ts';
import { MAIN_HOST, OLDEST_HOST, startDsh } from './testing/dsh.ts';
import { answer, bash, sing, THOUGHT } from './testing/script.ts';

test('a cut is counted, a changed phrase is obeyed by the next turn, and the counter resets', async (t) => {
  const { dsh, page } = await startWeb(t, { script: [sing(), bash('echo marker'), answer('First done.')] });
  const indicator = page.getByTestId('repeat-guard-indicator');
  const count = page.getByTestId('interception-count');
  const stored = () => JSON.parse(readFileSync(join(dsh.home, 'repeat-guard/settings.json'), 'utf8'));

  let section = await openSettings(page);
  await shows(section.getByTestId('guard-status'), new RegExp(`^GuardingEngine \\d.* · dsh ${OLDEST_HOST}$`));
  await shows(count, '0');
  await closeSettings(page);
  assert.equal(await indicator.count(), 0);

  await send(page, 'Fix the build.');
  await page.getByText('First done.').waitFor();
  await shows(indicator, 'Repeat Guard: 1 cut · Repetition cut; back to work');
  section = await openSettings(page);
  await shows(count, '1');

  await section.getByLabel('Phrases', { exact: true }).fill('Onward.');
  await page.keyboard.press('Enter');
  await section.getByRole('button', { name: 'Remove Let me go.' }).click();
  await section.getByLabel('Fold summary', { exact: true }).fill('Nudged');
  await section.getByRole('button', { name: 'Save', exact: true }).click();
  await shows(section.getByTestId('save-status'), /^Saved/);
  assert.deepEqual(Object.keys(stored()), ['foldSummary', 'phrases', 'version']);
  await closeSettings(page);

  // The cut waits until Settings is open again, so that the count is seen to rise without a reload.
  const opened = Promise.withResolvers();
  const kept = `${THOUGHT}Let me go.\n\n${THOUGHT.replace('parser', 'linker')}`;
  dsh.model.play([
    { parts: [{ wait: () => opened.promise }, ...sing(kept, 'Onward.\n\n').parts] },
    answer('Second done.'),
  ]);
  await send(page, 'Again.');
  section = await openSettings(page);
  await shows(count, '1');
  opened.resolve();
  await shows(count, '2');
  await page.getByText('Second done.').waitFor();
  assert.equal(dsh.model.requests.at(-1).messages.at(-2).reasoning.trim(), kept.trim());

  const before = stored();
  await section.getByRole('button', { name: 'Reset counter' }).click();
  await shows(count, '0');
  assert.deepEqual(stored(), before);
  await closeSettings(page);
  await shows(indicator, 'Repeat Guard: 2 cuts · Nudged');

  await newSession(page);
  dsh.model.play([answer('Third done.')]);
  await send(page, 'Something else.');
  await page.getByText('Third done.').waitFor();
  assert.equal(await indicator.count(), 0);
});

test("the page follows dsh's language and theme", async (t) => {
  const { page } = await startWeb(t, { language: 'zh', theme: 'dark', script: [] });
  let section = await openSettings(page);
  const inkBrightness = () =>
    section
      .getByRole('heading')
      .first()
      .evaluate((title) => Number(getComputedStyle(title).color.match(/\d+/)[0]));
  await shows(section.getByTestId('guard-status'), /^守护中/);
  await section.getByLabel('连续命中次数', { exact: true }).fill('0');
  await section.getByRole('button', { name: '保存', exact: true }).click();
  await section.getByText('请填写 1 到 100 之间的整数。').waitFor();
  assert.ok((await inkBrightness()) > 200);

  const dialog = page.getByRole('dialog');
  await dialog.getByRole('button', { name: '通用设置' }).click();
  await dialog.getByRole('button', { name: '浅色' }).click();
  await dialog.getByRole('button', { name: '中文' }).click();
  await page.getByRole('menuitem', { name: 'English' }).click();
  await dialog.getByRole('button', { name: 'Repeat Guard' }).click();
  section = page.getByTestId('repeat-guard-page');
  await section.getByText('Use a whole number from 1 to 100.').waitFor();
  assert.ok((await inkBrightness()) < 50);
});

test(`dsh ${MAIN_HOST} loads and starts the page's bundle`, async (t) => {
  // These rows need the workspace controller that this host's wheel cannot load. Without them its page is an empty shell.
  const unusable = `workspace-controller directory-picker ui-sidebar ui-conversation ui-chat ui-workspace ui-workflow-run ui-skill
    ui-subagent ui-reference ui-secret-mask ui-schedule ui-goal ui-plan ui-user-questions ui-trajectory ui-deliverables`;
  const patch = () => unusable.split(/\s+/).map((id) => ({ id, disabled: true }));
  const dsh = await startDsh(t, { profile: 'web', script: [], patch });
  const page = await (await launchBrowser(t)).newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  await page.goto((await dsh.web()).url);
  await page.waitForFunction(() =>
    [...document.querySelectorAll('style')].some((style) => style.textContent.includes('.rg-page')),
  );
  await page.getByText('HARNESS', { exact: true }).waitFor({ state: 'detached' }); // the boot screen, which stays if a plugin fails
  assert.deepEqual(errors, []);
});
