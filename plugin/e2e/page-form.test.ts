import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { closeSettings, openSettings, shows, startWeb } from './testing/browser.ts';
import { HOSTS } from './testing/dsh.ts';
import { THOUGHT } from './testing/script.ts';

const fileOf = (dsh) => readFileSync(join(dsh.home, 'repeat-guard/settings.json'), 'utf8');
const stored = (dsh) => JSON.parse(fileOf(dsh));
const field = (section, label) => section.getByLabel(label, { exact: true });
const press = (section, name) => section.getByRole('button', { name, exact: true }).click();
const focusedName = (page) =>
  page.evaluate(
    () =>
      document.activeElement.labels?.[0]?.textContent ??
      document.activeElement.ariaLabel ??
      document.activeElement.textContent,
  );

async function save(section, outcome = /^Saved/) {
  await press(section, 'Save');
  await shows(section.getByTestId('save-status'), outcome);
}

for (const host of HOSTS) {
  describe(`dsh ${host}`, () => {
    test('phrases can be pasted, merged, hinted at and put back', async (t) => {
      const { dsh, page } = await startWeb(t, { host, script: [], settings: { phrases: ['Go.'] } });
      const section = await openSettings(page);
      const phrases = section.getByTestId('setting-phrases');
      await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
      await page.evaluate(() => navigator.clipboard.writeText('go.\r\n\r\n 冲。 \r\n冲.\r\nOnward\r\n'));
      await field(section, 'Phrases').press('ControlOrMeta+v');
      await phrases.getByText('Duplicates were merged.').waitFor();
      assert.deepEqual(await phrases.getByRole('listitem').allTextContents(), ['Go.', '冲。', 'Onward']);
      await phrases.getByText('“Onward” has no closing punctuation').waitFor();

      // Enter that confirms an input method's characters adds nothing, but Save takes what was typed.
      await field(section, 'Phrases').fill('走。');
      await field(section, 'Phrases').dispatchEvent('keydown', { key: 'Enter', isComposing: true, bubbles: true });
      assert.equal(await phrases.getByRole('listitem').count(), 3);
      await save(section);
      assert.deepEqual(stored(dsh).phrases, ['Go.', '冲。', 'Onward', '走。']);

      await press(section, 'Use default for Phrases');
      await save(section);
      assert.deepEqual(stored(dsh), { version: 1 });
    });

    test('a bad value is shown at its field, even a folded one, and nothing typed is lost', async (t) => {
      const { dsh, page } = await startWeb(t, { host, script: [], settings: {} });
      const section = await openSettings(page);
      await field(section, 'Resume prompt').fill('Keep going.');
      await section.getByText('Unattended runs').click();
      await field(section, 'Steps per turn').fill('-3');
      await section.getByText('Unattended runs').click();
      await save(section, /^Not saved/);
      await section.getByTestId('setting-maxSteps').getByText('Use a whole number from 0 to 1,000,000.').waitFor();
      assert.equal(await focusedName(page), 'Steps per turn');
      assert.deepEqual(stored(dsh), {});

      await closeSettings(page);
      await openSettings(page);
      assert.equal(await field(section, 'Resume prompt').inputValue(), 'Keep going.');
      await field(section, 'Steps per turn').fill('30');
      await save(section);
      assert.deepEqual(stored(dsh), { version: 1, resumePrompt: 'Keep going.', maxSteps: 30 });
    });

    test("a save does not silently undo another tab's, or an editor's", async (t) => {
      const { dsh, page, newTab } = await startWeb(t, { host, script: [] });
      const mine = await openSettings(page);
      const theirs = await openSettings(await newTab());
      await field(mine, 'Consecutive hits').fill('2');
      await field(theirs, 'Consecutive hits').fill('5');
      await field(theirs, 'Inline repeats').click();
      await save(theirs);

      await mine.getByRole('switch', { name: 'Inline repeats', checked: true }).waitFor();
      await save(mine, /^Not saved/);
      await mine.getByTestId('setting-threshold').getByText('changed elsewhere to: 5').waitFor();
      assert.deepEqual([stored(dsh).threshold, await field(mine, 'Consecutive hits').inputValue()], [5, '2']);
      await press(mine, 'Keep mine');
      await save(mine);
      assert.deepEqual(stored(dsh), { version: 1, threshold: 2, inlineRepeat: true });

      await field(mine, 'Fold summary').fill('From the page');
      dsh.writeSettings({ foldSummary: 'From an editor' });
      await save(mine, /^Not saved/);
      await press(mine, 'Use theirs');
      assert.equal(await field(mine, 'Fold summary').inputValue(), 'From an editor');
    });

    test('a broken file is reported, and replaced only on request', async (t) => {
      const { dsh, page } = await startWeb(t, { host, script: [] });
      dsh.writeSettings('{"threshold": 3,}');
      const section = await openSettings(page);
      await shows(section.getByRole('alert'), /settings\.json.*line 1, column 17/);
      await field(section, 'Mode').selectOption('Observe');
      await save(section, /^Cannot save/);
      assert.equal(fileOf(dsh), '{"threshold": 3,}');

      await press(section, 'Save over the broken file');
      await shows(section.getByTestId('guard-status'), /^Observing only/);
      assert.deepEqual(stored(dsh), { version: 1, mode: 'observe' });
      assert.equal(await section.getByRole('alert').count(), 0);
    });

    test('Try it shows where the unsaved settings would cut', async (t) => {
      const { dsh, page } = await startWeb(t, { host, script: [], settings: {} });
      const section = await openSettings(page);
      const trial = section.getByTestId('trial');
      await field(section, 'Try it').fill(`🙂 ${THOUGHT}Onward.\nBut first, a detour.`);
      await shows(trial, 'This would not be cut.');
      await field(section, 'Phrases').fill('Onward.');
      await shows(trial.locator('del'), 'Onward.\nBut first, a detour.');
      await field(section, 'Consecutive hits').fill('2');
      await shows(trial, 'This would not be cut.');
      assert.deepEqual(stored(dsh), {});
    });

    test('the form works by keyboard alone, and every control has a name', async (t) => {
      const { dsh, page } = await startWeb(t, { host, script: [], settings: { phrases: ['One.', 'Two.', 'Three.'] } });
      const section = await openSettings(page);
      await field(section, 'Mode').waitFor();
      const keys = async (...names) => {
        for (const name of names) await page.keyboard.press(name);
      };
      async function tabTo(name) {
        for (let stops = 0; (await focusedName(page)) !== name; stops++) {
          assert.ok(stops < 20, `Tab does not reach ${name}`);
          await keys('Tab');
        }
      }

      await tabTo('Remove One.');
      await keys('ArrowRight', 'Enter');
      assert.equal(await focusedName(page), 'Remove Three.');
      await tabTo('Consecutive hits');
      await keys('ArrowUp');
      await tabTo('Inline repeats');
      await keys('Space');
      await tabTo('Mode');
      await keys('Tab', 'Enter');
      await tabTo('Singing');
      await keys('Space');
      await tabTo('Save');
      await keys('Enter');
      await shows(section.getByTestId('save-status'), /^Saved/);
      assert.equal(await focusedName(page), 'Save');
      assert.deepEqual(stored(dsh), {
        version: 1,
        phrases: ['One.', 'Three.'],
        threshold: 2,
        inlineRepeat: true,
        detectSinging: false,
      });

      for (const group of await section.locator('details:not([open]) summary').elementHandles()) await group.click();
      const controls = (await section.ariaSnapshot()).match(/- '?(button|textbox|spinbutton|switch|combobox)\b.*/g);
      assert.ok(controls.length > 30);
      assert.deepEqual(
        controls.filter((line) => !/^- '?\w+ "/.test(line)),
        [],
      );
    });
  });
}
