import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { closeSettings, openSettings, shows, startWeb } from './testing/browser.ts';
import { HOSTS, MAIN_HOST, ROOT, until } from './testing/dsh.ts';
import { answer, bash, sing, THOUGHT } from './testing/script.ts';

for (const host of HOSTS) {
  describe(`dsh ${host}`, () => {
    test('a cut is counted, a changed phrase is obeyed by the next turn, and the counter resets', async (t) => {
      const { dsh, page, turn } = await startWeb(t, {
        host,
        script: [sing(), bash('echo marker'), answer('First done.')],
      });
      const count = page.getByTestId('interception-count');
      const stored = () => JSON.parse(readFileSync(join(dsh.home, 'repeat-guard/settings.json'), 'utf8'));

      let section = await openSettings(page);
      await shows(section.getByTestId('guard-status'), new RegExp(`^GuardingEngine \\d.* · dsh ${host}$`));
      await shows(count, '0');
      await closeSettings(page);

      await turn('Fix the build.');
      assert.match(dsh.model.requests.at(-1).transcript, /marker/);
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
      const second = turn('Again.');
      await until('the model is asked', () => dsh.model.requests.length === 4);
      section = await openSettings(page);
      await shows(count, '1');
      opened.resolve();
      await shows(count, '2');
      await second;
      assert.equal(dsh.model.requests.at(-1).messages.at(-2).reasoning.trim(), kept.trim());

      const before = stored();
      await section.getByRole('button', { name: 'Reset counter' }).click();
      await shows(count, '0');
      assert.deepEqual(stored(), before);
    });

    test("the page follows dsh's language and theme", async (t) => {
      const { page } = await startWeb(t, { host, language: 'zh', theme: 'dark', script: [] });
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
  });
}

test(`dsh ${MAIN_HOST}: its Plugins page shows the icon and the localised title`, async (t) => {
  const { page } = await startWeb(t, { host: MAIN_HOST, language: 'zh', script: [] });
  await page.getByRole('button', { name: '插件', exact: true }).click();
  await page.getByText('复读打断', { exact: true }).waitFor();
  const icon = readFileSync(join(ROOT, 'configform/page/icon.svg'), 'base64');
  await page.locator(`img[src="data:image/svg+xml;base64,${icon}"]`).waitFor();
});
