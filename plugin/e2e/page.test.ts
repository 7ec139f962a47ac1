// The page as a whole, on each host: its status, its language and theme, and the way from a cut to a changed setting.

import assert from 'node:assert/strict';
import { cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import {
  button,
  closeSettings,
  field,
  newSession,
  openSettings,
  save,
  send,
  sharingWeb,
  shows,
  startWeb,
  stored,
} from './testing/browser.ts';
import { HOSTS, MAIN_HOST, ROOT, scratchFolder, until } from './testing/dsh.ts';
import { answer, bash, sing, THOUGHT } from './testing/script.ts';

for (const host of HOSTS) {
  describe(`dsh ${host}`, () => {
    const test = sharingWeb({ host });

    test('a cut is counted and shown, a changed phrase is obeyed, and the counter resets', {}, async (web) => {
      const { dsh, page, turn } = web;
      const count = page.getByTestId('cut-count');
      dsh.model.play([sing(), bash('pwd'), answer('First done.')]);
      await turn('Fix the build.');
      await shows(page.getByTestId('repeat-guard-indicator'), 'Repeat Guard: 1 cut · Went on to work');
      await shows(page.getByTestId('turn-row'), 'Repeat Guard · 1 cut (Fillers) · Went on to work');

      const section = await openSettings(page);
      await shows(section.getByTestId('guard-status'), new RegExp(`^GuardingEngine \\d.* · dsh ${host}$`));
      await shows(count, '1');
      await field(section, 'Phrases').fill('Onward.');
      await page.keyboard.press('Enter');
      await button(section, 'Remove Let me go.').click();
      await save(section, 'Saved. It applies now.');
      assert.deepEqual(Object.keys(stored(dsh)), ['phrases', 'version']);
      await closeSettings(page);

      // The cut waits until Settings is open again, so that the count is seen to rise without a reload.
      const opened = Promise.withResolvers();
      const kept = `${THOUGHT}Let me go.\n\n${THOUGHT.replace('parser', 'linker')}`;
      const asked = dsh.model.requests.length;
      dsh.model.play([
        { parts: [{ wait: () => opened.promise }, ...sing(kept, 'Onward.\n\n').parts] },
        answer('Second done.'),
      ]);
      const second = turn('Again.');
      await until('the model is asked', () => dsh.model.requests.length > asked);
      await openSettings(page);
      await shows(count, '1');
      opened.resolve();
      await shows(count, '2');
      await second;
      assert.ok(dsh.model.requests.at(-1).transcript.includes(kept.trim()));

      await button(section, 'Reset counter').click();
      await button(section, 'Reset').click();
      await shows(count, '0');
      assert.equal(await section.getByTestId('history-entry').count(), 2);
    });

    test('in a narrow window nothing is squeezed or cut off', {}, async ({ dsh, page, turn }) => {
      dsh.writeSettings({ models: [{ match: 'glm-*', threshold: 2 }], onGiveUp: ['notify', 'it ended'] });
      dsh.model.play([sing(), answer('Done.')]);
      await turn('Fix the build.');
      const section = await openSettings(page);
      await section.getByTestId('history-entry').waitFor();
      for (const group of await section.locator('summary').all()) await group.click();
      for (const width of [720, 600]) {
        await page.setViewportSize({ width, height: 860 });
        const found = await section.evaluate((root) => {
          const boxes = (selector) => [...root.querySelectorAll(selector)].map((part) => part.getBoundingClientRect());
          return {
            tallestLabel: Math.max(...boxes('label, dt, h3, th, .rg-state').map((box) => box.height)),
            thinnestBar: Math.min(...boxes('.rg-bar').map((box) => box.width)),
            overhang: Math.max(...boxes(':not(.rg-date)').map((box) => box.right)) - root.getBoundingClientRect().right,
          };
        });
        assert.ok(found.tallestLabel < 50 && found.thinnestBar > 10 && found.overhang < 1, JSON.stringify(found));
      }
    });

    test('/repeat-guard off shows as the first input of a session', {}, async ({ page }) => {
      await page.setViewportSize({ width: 1280, height: 860 });
      await newSession(page);
      await send(page, '/repeat-guard off');
      await shows(page.getByTestId('repeat-guard-indicator'), 'Repeat Guard: Off for this session');
    });

    // Last, since dsh stores the choice of language.
    test("the page follows dsh's language and theme", { language: 'zh', theme: 'dark' }, async ({ page }) => {
      const section = await openSettings(page);
      const inkBrightness = () =>
        section.locator('h2').evaluate((title) => Number(getComputedStyle(title).color.match(/\d+/)[0]));
      await shows(section.getByTestId('guard-status'), /^守护中/);
      await field(section, '连续命中次数').fill('0');
      await section.getByText('请填写 1 到 100 之间的整数。').waitFor();
      assert.ok((await inkBrightness()) > 200);

      const dialog = page.getByRole('dialog');
      await dialog.getByRole('button', { name: '通用设置' }).click();
      await dialog.getByRole('button', { name: '浅色' }).click();
      await dialog.getByRole('button', { name: '中文' }).click();
      await page.getByRole('menuitem', { name: 'English' }).click();
      await dialog.getByRole('button', { name: 'Repeat Guard' }).click();
      await section.getByText('Use a whole number from 1 to 100.').waitFor();
      assert.ok((await inkBrightness()) < 50);
    });
  });
}

test('the status never says guarding when it is not, nor "applies now" under an override', async (t) => {
  const [engine, overrides] = ['engine.exe', 'ci.json'].map((name) => join(scratchFolder(), name));
  writeFileSync(overrides, '{"threshold": 9}');
  const env = { REPEAT_GUARD_ENGINE: engine, REPEAT_GUARD_SETTINGS: overrides };
  const { dsh, server, page, turn } = await startWeb(t, { script: [answer('Hello.')], env });
  await turn('Hello.');
  await shows(page.getByTestId('repeat-guard-indicator'), 'Repeat Guard: Engine down; not guarding');
  const section = await openSettings(page);
  const status = section.getByTestId('guard-status');
  await shows(status, /^Engine down; not guarding.*ENOENT/);
  assert.equal(await section.getByTestId('cut-count').count(), 0);

  const engines = join(dsh.home, 'profiles/web/node_modules/dsh-repeat-guard-go/plugin/engines');
  const name = process.platform === 'win32' ? 'dsh-repeat-guard.exe' : 'dsh-repeat-guard';
  cpSync(join(engines, `${process.platform}-${process.arch}`, name), `${engine}.part`);
  renameSync(`${engine}.part`, engine);
  await shows(status, /^Guarding/);
  dsh.writeSettings({ mode: 'off' });
  await shows(status, /^Off/);
  dsh.writeSettings({ mode: 'off', models: [{ match: 'DeepSeek-V4.1-Flash', mode: 'guard' }] });
  await shows(status, /^Differs by model.*Guarding: DeepSeek-V4\.1-FlashOff: DeepSeek/);

  await section.getByTestId('setting-threshold').getByText('REPEAT_GUARD_SETTINGS overrides this').waitFor();
  await field(section, 'Consecutive hits').fill('3');
  await save(section, 'Saved, but REPEAT_GUARD_SETTINGS overrides it in this run.');

  await field(section, 'Fold summary').fill('Typed before dsh stopped');
  await server.stop();
  await button(section, 'Save').click();
  await shows(status, /^Status unknown/);
  await shows(section.getByTestId('save-status'), /^The request failed/);
  assert.equal(await field(section, 'Fold summary').inputValue(), 'Typed before dsh stopped');
});

test("the npm plugin's values are imported but for a phrase that is too long, and the page says so", async (t) => {
  const theirs = `repeat-guard:\n  threshold: 3\n  fragments: [Onward., ${'long '.repeat(30)}one.]\n`;
  const prepare = ({ home }) => writeFileSync(join(home, 'settings.yaml.imported'), theirs);
  const { dsh, page } = await startWeb(t, { host: MAIN_HOST, script: [], prepare });
  const section = await openSettings(page);
  const notice = section.getByTestId('import-notice');
  await shows(notice, /dsh-repeat-guard: Phrases, Consecutive hits\..*Left out of Phrases: .*long long.*80 characters/);
  assert.deepEqual(stored(dsh), { version: 1, threshold: 3, phrases: ['Onward.'] });
  assert.equal(readFileSync(join(dsh.home, 'settings.yaml.imported'), 'utf8'), theirs);

  const manifestPath = join(dsh.home, 'profiles/web/package.json');
  const manifest = JSON.parse(readFileSync(manifestPath, 'utf8'));
  manifest.dependencies['dsh-repeat-guard'] = '0.1.4';
  writeFileSync(manifestPath, JSON.stringify(manifest));
  await shows(section.getByRole('alert').locator('code'), 'dsh plugin --profile web remove dsh-repeat-guard');

  const dismissed = page.waitForResponse((response) => response.request().postData()?.includes('dismissImport'));
  await button(section, 'Dismiss').click();
  await dismissed;
  await closeSettings(page);
  await openSettings(page);
  await field(section, 'Mode').waitFor();
  assert.equal(await notice.count(), 0);
});

test("dsh's Plugins page shows the icon and the localised title", async (t) => {
  const { page } = await startWeb(t, { language: 'zh', script: [] });
  await page.getByRole('button', { name: '插件', exact: true }).click();
  await page.getByText('复读打断', { exact: true }).waitFor();
  const icon = readFileSync(join(ROOT, 'configform/page/icon.svg'), 'base64');
  await page.locator(`img[src="data:image/svg+xml;base64,${icon}"]`).waitFor();
});
