import assert from 'node:assert/strict';
import { cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { closeSettings, openSettings, shows, startWeb } from './testing/browser.ts';
import { HOSTS, scratchFolder } from './testing/dsh.ts';
import { answer, bash, sing, singInChinese, THOUGHT } from './testing/script.ts';

const read = (dsh, name) => readFileSync(join(dsh.home, name), 'utf8');

for (const host of HOSTS) {
  describe(`dsh ${host}`, () => {
    test('history shows each cut as text, with its outcome, and lets a phrase go', async (t) => {
      const markup = '<img src=x onerror="window.injected = true"><b>bold</b>';
      const script = [
        singInChinese(),
        sing(`${THOUGHT}The page holds ${markup} in its header.\n\n`),
        answer('All done.'),
      ];
      const { dsh, page, turn } = await startWeb(t, { host, script });
      await turn('Fix the build.');

      const section = await openSettings(page);
      const [latest, earlier] = [0, 1].map((index) => section.getByTestId('history-entry').nth(index));
      await shows(latest, /^Cut · listed phraseRecovered.*\d:\d\d.*deepseek.*Session \w{8}/);
      await shows(earlier, /^Cut · listed phraseLooped again/);
      assert.ok(
        (await latest.getByTestId('excerpt').textContent()).includes(`${markup} in its header.\ncutLet me go.`),
      );
      assert.deepEqual(
        [await section.locator('img, b').count(), await page.evaluate('window.injected')],
        [0, undefined],
      );
      await shows(section.getByTestId('chart'), /50% recovered \(1 of 2/);
      await section.getByRole('img', { name: /: 2 cut, 1 recovered$/ }).waitFor();

      // An unsaved edit to the list neither brings the phrase back nor conflicts with its removal.
      await section.getByRole('button', { name: 'Remove 做。' }).click();
      await latest.getByRole('button', { name: 'Remove “Let me go.” from the phrases' }).click();
      await latest.getByText('“Let me go.” is no longer listed.').waitFor();
      const listed = () => JSON.parse(read(dsh, 'repeat-guard/settings.json')).phrases;
      const watched = ['Let me go.', '做。', '好。'];
      assert.deepEqual(
        watched.map((phrase) => listed().includes(phrase)),
        [false, true, true],
      );
      await section.getByRole('button', { name: 'Save', exact: true }).click();
      await shows(section.getByTestId('save-status'), /^Saved/);
      assert.deepEqual(
        watched.map((phrase) => listed().includes(phrase)),
        [false, false, true],
      );

      await section.getByRole('button', { name: 'Clear history' }).click();
      await section.getByText('The history is empty.').waitFor();
      assert.doesNotMatch(read(dsh, 'repeat-guard/ledger.json'), /parser|img/);
      await shows(section.getByTestId('interception-count'), '2');
    });

    test('notes, refusals, continuations and limits are listed, and counted beside the interceptions', async (t) => {
      const spinning = [1, 2, 3, 4].map((attempt) => bash('echo same', `Attempt ${attempt}`));
      const script = [{ parts: [{ think: THOUGHT }] }, ...spinning, bash('echo other')];
      const { page, turn } = await startWeb(t, { host, script, settings: { refuseAfter: 4, maxSteps: 6 } });
      await turn('Fix the build.');
      const section = await openSettings(page);
      for (const kind of ['limit', 'note', 'refusal', 'continuation'])
        await shows(section.getByTestId(`${kind}-count`), '1');
      await shows(section.getByTestId('interception-count'), '0');
      assert.deepEqual(
        await section.getByTestId('history-entry').locator('.rg-line > :first-child').allTextContents(),
        [
          'Limit · steps per turn',
          'Refusal · repeated call',
          'Tool note · repeated call',
          'Continuation · unfinished turn',
        ],
      );
    });

    test('the status never says guarding when it is not', async (t) => {
      const engine = join(scratchFolder(), 'engine.exe');
      const { dsh, server, page } = await startWeb(t, { host, script: [], env: { REPEAT_GUARD_ENGINE: engine } });
      const section = await openSettings(page);
      const status = section.getByTestId('guard-status');
      await shows(status, /^Engine down; not guarding.*ENOENT/);
      assert.equal(await section.getByTestId('interception-count').count(), 0);

      const engines = join(dsh.home, 'profiles/web/node_modules/dsh-repeat-guard-go/plugin/engines');
      const name = process.platform === 'win32' ? 'dsh-repeat-guard.exe' : 'dsh-repeat-guard';
      cpSync(join(engines, `${process.platform}-${process.arch}`, name), `${engine}.part`);
      renameSync(`${engine}.part`, engine);
      await shows(status, /^Guarding/);
      dsh.writeSettings({ mode: 'off' });
      await shows(status, /^Off/);
      dsh.writeSettings({});
      await shows(status, /^Guarding/);

      await section.getByLabel('Fold summary', { exact: true }).fill('Typed before dsh stopped');
      await server.stop();
      await shows(status, /^Status unknown/);
      await section.getByRole('button', { name: 'Save', exact: true }).click();
      await shows(section.getByTestId('save-status'), /^The request failed/);
      assert.equal(await section.getByLabel('Fold summary', { exact: true }).inputValue(), 'Typed before dsh stopped');
    });

    test("the npm plugin's values are imported, and the page says so and that it is still installed", async (t) => {
      const theirs = 'repeat-guard:\n  threshold: 3\n  inlineRepeat: false\n  resumeText: Act now.\n';
      const prepare = ({ home }) => writeFileSync(join(home, 'settings.yaml.imported'), theirs);
      const { dsh, page } = await startWeb(t, { host, script: [], prepare });
      const section = await openSettings(page);
      await shows(
        section.getByTestId('import-notice'),
        /npm plugin dsh-repeat-guard: Resume prompt, Consecutive hits\./,
      );
      assert.equal(await section.getByLabel('Consecutive hits', { exact: true }).inputValue(), '3');
      assert.equal(read(dsh, 'settings.yaml.imported'), theirs);

      const manifest = JSON.parse(read(dsh, 'profiles/web/package.json'));
      manifest.dependencies['dsh-repeat-guard'] = '0.1.4';
      writeFileSync(join(dsh.home, 'profiles/web/package.json'), JSON.stringify(manifest));
      await shows(section.getByRole('alert').locator('code'), 'dsh plugin --profile web remove dsh-repeat-guard');

      const dismissed = page.waitForResponse((response) => response.request().postData()?.includes('dismissImport'));
      await section.getByRole('button', { name: 'Dismiss' }).click();
      await dismissed;
      await closeSettings(page);
      await openSettings(page);
      await section.getByLabel('Mode', { exact: true }).waitFor();
      assert.equal(await section.getByTestId('import-notice').count(), 0);
    });
  });
}
