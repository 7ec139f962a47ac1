import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  button,
  closeSettings,
  field,
  focusedName,
  openSettings,
  save,
  settingsFile,
  sharingWeb,
  shows,
  stored,
  unfold,
} from './testing/browser.ts';
import { until } from './testing/dsh.ts';
import { THOUGHT } from './testing/script.ts';

const test = sharingWeb();
const chips = (within) => within.getByRole('listitem').allTextContents();
const withPhrases = (...phrases) => ({ settings: { phrases } });

async function paste(page, input, text) {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await input.press('ControlOrMeta+v');
}

test('phrases can be pasted, merged, hinted at and put back', withPhrases('Go.'), async ({ dsh, page }) => {
  const section = await openSettings(page);
  const [phrases, input] = [section.getByTestId('setting-phrases'), field(section, 'Phrases')];
  await paste(page, input, 'go.\r\n\r\n 冲。 \r\n冲.\r\nOnward\r\n');
  await phrases.getByText('Duplicates were merged.').waitFor();
  assert.deepEqual(await chips(phrases), ['Go.', '冲。', 'Onward']);
  await phrases.getByText('“Onward” has no closing punctuation').waitFor();

  // Enter that confirms an input method's characters adds nothing, but Save takes what was typed.
  await input.fill('走。');
  await input.dispatchEvent('keydown', { key: 'Enter', isComposing: true, bubbles: true });
  assert.equal((await chips(phrases)).length, 3);
  await save(section);
  assert.deepEqual(stored(dsh).phrases, ['Go.', '冲。', 'Onward', '走。']);

  await input.fill('Half typ');
  await button(section, 'Use default for Phrases').click();
  assert.equal(await input.inputValue(), '');
  await save(section);
  assert.deepEqual(stored(dsh), { version: 1 });
});

test(
  'a double click removes one phrase, and so does Delete',
  withPhrases('A1.', 'A2.', 'A3.', 'A4.'),
  async ({ page }) => {
    const phrases = (await openSettings(page)).getByTestId('setting-phrases');
    await button(phrases, 'Remove A1.').dblclick({ delay: 50 });
    assert.deepEqual(await chips(phrases), ['A2.', 'A3.', 'A4.']);
    await phrases.getByText('A3.').click();
    await page.keyboard.press('Delete');
    assert.deepEqual([await chips(phrases), await focusedName(page)], [['A2.', 'A4.'], 'Remove A4.']);
  },
);

const many = Array.from({ length: 300 }, (_, index) => `Filler ${index}.`);
test('new and faulty entries of a long list come into sight', withPhrases(...many), async ({ dsh, page }) => {
  const section = await openSettings(page);
  const phrases = section.getByTestId('setting-phrases');
  const comesIntoSight = (text) =>
    until(`${text} is in sight`, () =>
      phrases
        .getByRole('listitem')
        .filter({ hasText: text })
        .evaluate((chip) => {
          const [own, box] = [chip, chip.parentElement].map((element) => element.getBoundingClientRect());
          return own.top >= box.top - 1 && own.bottom <= box.bottom + 1;
        }),
    );
  await field(section, 'Phrases').fill('Onward.');
  await page.keyboard.press('Enter');
  await comesIntoSight('Onward.');

  // A line that starts a quotation is never judged, so this phrase could never match.
  await paste(
    page,
    field(section, 'Phrases'),
    ['> Quoted.', 'x'.repeat(81), ...many.map((line) => `New ${line}`)].join('\n'),
  );
  await phrases.getByText(/> Quoted.*never/).waitFor();
  await comesIntoSight('> Quoted.');
  await save(section, /^Not saved/);
  await button(phrases, 'Remove the 2 marked entries').click();
  await shows(section.getByTestId('save-status'), 'Unsaved changes');
  await save(section);
  assert.equal(stored(dsh).phrases.length, 601);
});

test('the mouse wheel over a focused number scrolls the page and leaves the number', {}, async ({ page }) => {
  const hits = field(await openSettings(page), 'Consecutive hits');
  await hits.fill('５');
  await hits.hover();
  const { y } = await hits.boundingBox();
  await page.mouse.wheel(0, 100);
  await until('the page scrolls', async () => (await hits.boundingBox()).y < y);
  assert.equal(await hits.inputValue(), '5');
});

test('a bad value is shown at its field, even a folded one, and nothing typed is lost to a reload', {}, async ({
  dsh,
  page,
}) => {
  const section = await openSettings(page);
  await field(section, 'Resume prompt').fill('Keep going.');
  await unfold(section, 'Unattended runs');
  await field(section, 'Steps per turn').fill('-3');
  await unfold(section, 'Unattended runs');
  await save(section, /^Not saved/);
  await section.getByTestId('setting-maxSteps').getByText('Use a whole number from 0 to 1,000,000.').waitFor();
  assert.equal(await focusedName(page), 'Steps per turn');
  assert.deepEqual(stored(dsh), {});

  await closeSettings(page);
  await Promise.all([page.waitForResponse(/session[./]list$/).then((list) => list.finished()), page.reload()]);
  await openSettings(page);
  assert.equal(await field(section, 'Resume prompt').inputValue(), 'Keep going.');
  await unfold(section, 'Unattended runs');
  await field(section, 'Steps per turn').fill('30');
  await save(section);
  assert.deepEqual(stored(dsh), { version: 1, resumePrompt: 'Keep going.', maxSteps: 30 });
});

test("a save does not silently undo another tab's, or an editor's", {}, async ({ dsh, page, newTab }) => {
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
  await button(mine, 'Keep mine').click();
  await save(mine);
  assert.deepEqual(stored(dsh), { version: 1, threshold: 2, inlineRepeat: true });

  await field(mine, 'Fold summary').fill('From the page');
  dsh.writeSettings({ foldSummary: 'From an editor' });
  await save(mine, /^Not saved/);
  await button(mine, 'Use theirs').click();
  assert.equal(await field(mine, 'Fold summary').inputValue(), 'From an editor');
});

test(
  "two changes to the phrases keep both sides' additions and removals",
  withPhrases('A.', 'B.', 'C.'),
  async ({ dsh, page }) => {
    const section = await openSettings(page);
    await button(section, 'Remove A.').click();
    await field(section, 'Phrases').fill('Mine.');
    dsh.writeSettings({ phrases: ['A.', 'B.', 'Theirs.'] });
    await save(section);
    assert.deepEqual(stored(dsh).phrases.sort(), ['B.', 'Mine.', 'Theirs.']);
  },
);

test('a broken file is replaced only after a warning, and every copy of one is kept', {}, async ({ dsh, page }) => {
  const section = await openSettings(page);
  const brokenFiles = ['{"threshold": 3 "mode": "off"}', '{"threshold": 4,}'];
  for (const broken of brokenFiles) {
    dsh.writeSettings(broken);
    await shows(section.getByRole('alert'), /settings\.json.*line 1, column 17.*comma/);
    await field(section, 'Fold summary').fill(broken);
    await save(section, /^Cannot save/);
    await button(section, 'Save over the broken file').dblclick();
    await shows(section.getByRole('alertdialog'), /only the values shown here/);
    assert.equal(settingsFile(dsh), broken);

    await button(section, 'Replace the file').click();
    await shows(section.getByTestId('save-status'), /^Saved.*kept as .*settings\.json/);
    assert.equal(stored(dsh).foldSummary, broken);
    await section.getByRole('alert').waitFor({ state: 'detached' });
  }
  const folder = join(dsh.home, 'repeat-guard');
  const copies = readdirSync(folder).filter((name) => name.includes('broken'));
  assert.deepEqual(copies.map((name) => readFileSync(join(folder, name), 'utf8')).sort(), brokenFiles);
});

test('an error goes when its cause does', {}, async ({ dsh, page }) => {
  const section = await openSettings(page);
  const status = section.getByTestId('save-status');
  await field(section, 'Consecutive hits').fill('2');
  dsh.writeSettings('{"version": 99}');
  await section.getByRole('alert').waitFor();
  await save(section, /^Cannot save.*newer release/);
  dsh.writeSettings({ threshold: 7 });
  await shows(status, /^Not saved/);
  dsh.writeSettings({});
  await shows(status, 'Unsaved changes');
  assert.equal(await section.locator('[aria-invalid=true], [role=alert]').count(), 0);
});

test('models are added, given settings, reordered and removed', {
  settings: { models: [{ match: '*', mode: 'observe' }] },
}, async ({ dsh, page }) => {
  const section = await openSettings(page);
  const entry = (index) => section.getByTestId('model-entry').nth(index);
  async function addSetting(label) {
    await field(entry(1), 'Choose a setting').selectOption({ label });
    await button(entry(1), 'Add setting').click();
  }
  await unfold(section, 'For each model');
  await field(section, 'Choose a model').selectOption({ label: 'Another name, or a pattern' });
  await button(section, 'Add a model').click();
  await save(section, /^Not saved/);
  await until('the empty name has the focus', async () => (await focusedName(page)) === 'Model');
  await page.keyboard.type('glm-*');
  await addSetting('Consecutive hits');
  await field(entry(1), 'Consecutive hits').fill('2');
  await addSetting('Singing');
  await button(entry(1), 'Remove the setting Singing').click();
  await addSetting('Exempt tools');
  await field(entry(1), 'Exempt tools').fill('half_typed');
  await button(entry(1), 'Move up').click();
  await save(section);
  const glm = { match: 'glm-*', threshold: 2, exemptTools: ['half_typed'] };
  assert.deepEqual(stored(dsh).models, [glm, { match: '*', mode: 'observe' }]);

  await button(entry(1), 'Remove this model').click();
  const qwen = { match: 'qwen*', threshold: 3 };
  dsh.writeSettings({ models: [qwen, ...stored(dsh).models] });
  await button(section, 'Keep both').click();
  await save(section);
  assert.deepEqual(stored(dsh).models, [qwen, glm]);
});

test("dsh's models are offered, and an entry that can do nothing says so", {}, async ({ dsh, page }) => {
  const section = await openSettings(page);
  const entries = section.getByTestId('model-entry');
  await unfold(section, 'For each model');
  await field(section, 'Choose a model').selectOption({ label: 'DeepSeek-V4.1-Flash' });
  await button(section, 'Add a model').click();
  await entries.getByText('Applies to DeepSeek-V4.1-Flash.').waitFor();
  await button(section, 'Add a model').click();
  await entries.last().getByText('is not used, since “deepseek-flash” above it matches first.').waitFor();
  await field(entries.last(), 'Model').fill('deepseak-*');
  await save(section, "Saved, but “deepseak-*” matches none of dsh's models.");
  assert.deepEqual(stored(dsh).models, [{ match: 'deepseek-flash' }, { match: 'deepseak-*' }]);
});

test('half-typed text stays with its model when the file changes, and both edits make one entry', {
  settings: { models: [{ match: 'glm-*', exemptTools: [] }] },
}, async ({ dsh, page }) => {
  const section = await openSettings(page);
  await unfold(section, 'For each model');
  await field(section.getByTestId('model-entry'), 'Exempt tools').fill('half_typed');
  const qwen = { match: 'qwen*', exemptTools: [] };
  dsh.writeSettings({ models: [qwen, { match: 'glm-*', exemptTools: [], threshold: 2 }] });
  await button(section, 'Keep both').click();
  await save(section);
  assert.deepEqual(stored(dsh).models, [qwen, { match: 'glm-*', exemptTools: ['half_typed'], threshold: 2 }]);
});

test('a command keeps each argument exactly as typed', {}, async ({ dsh, page }) => {
  const section = await openSettings(page);
  await unfold(section, 'Unattended runs');
  const command = section.getByTestId('setting-onGiveUp');
  await command.getByRole('textbox').fill('["C:\\\\My Tools\\\\tell.exe", "-v", "dropped", "-v"]');
  await button(command, 'Remove argument 2').click();
  await button(command, 'Add an argument').click();
  await page.keyboard.type(' two "words" ');
  await save(section);
  assert.deepEqual(stored(dsh).onGiveUp, ['C:\\My Tools\\tell.exe', '-v', '-v', ' two "words" ']);
});

const lenient = { models: [{ match: '*-pro', threshold: 2 }] };
test('Try it follows the unsaved settings, the model and the mode, and keeps its text', { settings: lenient }, async ({
  dsh,
  page,
}) => {
  const section = await openSettings(page);
  const trial = section.getByTestId('trial');
  await field(section, 'Try it').fill(`🙂 ${THOUGHT}Onward.\nBut first, a detour.`);
  await shows(trial, /^This would be left alone/);
  await field(section, 'Phrases').fill('Onward.');
  await shows(trial.locator('del'), 'Onward.\nBut first, a detour.');
  await field(section, 'Model to try').selectOption('deepseek-v4-pro');
  await shows(trial, /^This would be left alone/);

  await closeSettings(page);
  await openSettings(page);
  await field(section, 'Model to try').selectOption({ label: 'Default model' });
  await shows(trial, /^Cut at character/);
  await field(section, 'Mode').selectOption('Observe');
  await shows(trial, /^Left alone, since the mode is Observe/);
  assert.deepEqual(stored(dsh), lenient);
});

test('the form works by keyboard alone, and every control has a name', {
  settings: { phrases: ['One.', 'Two.', 'Three.'], ...lenient },
}, async ({ dsh, page }) => {
  const section = await openSettings(page);
  await field(section, 'Mode').waitFor();
  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
  };
  async function tabTo(name) {
    for (let stops = 0; (await focusedName(page)) !== name; stops++) {
      assert.ok(stops < 40, `Tab does not reach ${name}`);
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
  await tabTo('Each rule');
  await keys('Enter');
  await tabTo('Singing');
  await keys('Space');
  await tabTo('Save');
  await keys('Enter');
  await shows(section.getByTestId('save-status'), /^Saved/);
  assert.equal(await focusedName(page), 'Save');
  const changed = { phrases: ['One.', 'Three.'], threshold: 2, inlineRepeat: true, detectSinging: false };
  assert.deepEqual(stored(dsh), { version: 1, ...lenient, ...changed });

  for (const group of await section.locator('details:not([open]) summary').elementHandles()) await group.click();
  const controls = (await section.ariaSnapshot()).match(/- '?(button|textbox|spinbutton|switch|combobox)\b.*/g);
  assert.ok(controls.length > 30);
  assert.deepEqual(
    controls.filter((line) => !/^- '?\w+ "/.test(line)),
    [],
  );
});
