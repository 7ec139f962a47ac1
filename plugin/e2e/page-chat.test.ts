// What shows in the conversation.

import assert from 'node:assert/strict';
import { button, newSession, send, sharingWeb, shows, stored } from './testing/browser.ts';
import { answer, bash, call, sing, THOUGHT, tic } from './testing/script.ts';

const test = sharingWeb();
const rows = (page) => page.getByTestId('turn-row');
const indicator = (page) => page.getByTestId('repeat-guard-indicator');
const cycle = () => sing(THOUGHT, 'The linker wants a symbol that the parser was meant to export, so look there. ');

test('a row stands under each turn in which the guard acted, and offers what would prevent it', {}, async (web) => {
  const { dsh, page, turn } = web;
  await newSession(page);
  for (const [task, ...script] of [['One.', sing()], ['Two.'], ['Three.', cycle()]]) {
    dsh.model.play([...script, answer(`${task} Done.`)]);
    await turn(task);
  }
  await shows(page.locator('[data-turn-tail="3"] summary'), 'Repeat Guard · 1 cut (Verbatim cycles) · Recovered');
  await shows(page.locator('[data-turn-tail="1"] summary'), 'Repeat Guard · 1 cut (Fillers) · Recovered');
  await shows(indicator(page), 'Repeat Guard: 2 cuts · Recovered');
  assert.equal(await rows(page).count(), 2);

  const [first, last] = [rows(page).first(), rows(page).last()];
  await first.locator('summary').press('Enter');
  await shows(first.getByTestId('excerpt'), /read what it says\.\ncutLet me go\./);
  await button(first, 'Remove “Let me go.” from the phrases').press('Enter');
  await button(first, 'Put it back').waitFor();
  assert.ok(!stored(dsh).phrases.includes('Let me go.'));

  const { model } = dsh.model.requests.at(-1).body;
  await last.locator('summary').click();
  await button(last, `Turn off “Verbatim cycles” for ${model}`).click();
  await button(last, 'Turn it back on').waitFor();
  assert.deepEqual(stored(dsh).models, [{ match: model, detectCycles: false }]);

  // The indicator and both rows share one poll, so its two requests alternate.
  await page.reload();
  await last.waitFor();
  const asked = [];
  await page.waitForRequest((request) => {
    if (request.url().includes('repeat-guard')) asked.push(request.postDataJSON().payload.method);
    return asked.length === 4;
  });
  assert.match(asked.join(' '), /^(status session|session status) \1$/);

  await newSession(page);
  dsh.model.play([answer('No loop here.')]);
  await turn('Something else.');
  await page.getByText('No loop here.').waitFor();
  assert.equal(await indicator(page).or(rows(page)).count(), 0);
});

const strict = { settings: { maxResumes: 1, foldSummary: '<b>Back to work</b>' } };
test('the fold summary stands for a recovery, as text, and never for an ended turn', strict, async (web) => {
  await newSession(web.page);
  web.dsh.model.play([sing(), answer('Done.')]);
  await web.turn('Fix the build.');
  await shows(indicator(web.page), 'Repeat Guard: 1 cut · <b>Back to work</b>');
  web.dsh.model.play([sing()]);
  await web.turn('Again.');
  await shows(indicator(web.page), /^Repeat Guard: \d cuts · Ended turn 2$/);
  await shows(rows(web.page).last(), /^Repeat Guard · \d cuts \(Fillers\) · Turn ended$/);
});

test("a subagent's cut shows under its parent's turn", {}, async ({ dsh, page, turn }) => {
  await newSession(page);
  const parent = [call('subagent', { description: 'Do a part', prompt: 'Child: do the part.' })];
  const child = [sing()];
  const isChild = ({ messages }) => messages.some(({ role, text }) => role === 'user' && text.startsWith('Child:'));
  dsh.model.play((request) => (isChild(request) ? child : parent).shift() ?? answer('Done.'));
  await turn('Fix the build.');
  await shows(rows(page).first(), 'Repeat Guard · 1 cut (Fillers) in subagents · Recovered');
  await rows(page).first().locator('summary').click();
  await shows(rows(page).getByTestId('history-entry'), /Subagent: /);
});

test('where no setting would help, the row switches the session off', { settings: { maxSteps: 1 } }, async (web) => {
  const { dsh, page, turn } = web;
  await newSession(page);
  dsh.model.play([bash('ls'), answer('Two steps were allowed.')]);
  await turn('Fix the build.');
  await rows(page).locator('summary').click();
  await button(rows(page), 'Turn off for this session').click();
  await shows(indicator(page), 'Repeat Guard: Off for this session');
  dsh.model.play([bash('pwd'), answer('Two steps were allowed.')]);
  await turn('Again.');
  await page.getByText('Two steps were allowed.').waitFor();
  await button(rows(page), 'Turn it back on').click();
  await shows(indicator(page), 'Repeat Guard: 1 stop · Ended turn 1');
});

test('/repeat-guard tells the story in Chinese, and switches one session alone', { language: 'zh' }, async (web) => {
  const { dsh, page } = web;
  async function turn(name) {
    dsh.model.play([tic(`${name} was left alone.`), answer(`${name} was cut.`)]);
    await web.turn(name);
    return page.getByText(new RegExp(`^${name} was .*\\.$`)).textContent();
  }
  await newSession(page);
  assert.equal(await turn('One'), 'One was cut.');
  await send(page, '/repeat-guard');
  await page.getByText('第 1 回合：打断 1 次（空话） · 已恢复').first().waitFor();

  await send(page, '/repeat-guard off');
  await shows(indicator(page), '复读打断：本会话已关闭');
  assert.equal(await turn('Two'), 'Two was left alone.');
  await newSession(page);
  assert.equal(await turn('Three'), 'Three was cut.');
});
