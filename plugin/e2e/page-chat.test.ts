// What shows in the conversation.

import assert from 'node:assert/strict';
import { button, newSession, send, sharingWeb, shows, stored } from './testing/browser.ts';
import { until } from './testing/dsh.ts';
import { answer, bash, call, forever, sing, THOUGHT, tic } from './testing/script.ts';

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
  await shows(page.locator('[data-turn-tail="3"] summary'), 'Repeat Guard · 1 cut (Verbatim cycles) · Answered');
  await shows(page.locator('[data-turn-tail="1"] summary'), 'Repeat Guard · 1 cut (Fillers) · Answered');
  await shows(indicator(page), 'Repeat Guard: 2 cuts · Answered');
  assert.equal(await rows(page).count(), 2);

  const [first, last] = [rows(page).first(), rows(page).last()];
  await first.locator('summary').press('Enter');
  await shows(first.getByTestId('excerpt'), /read what it says\.\ncutLet me go\./);
  const { model } = dsh.model.requests.at(-1).body;
  await last.locator('summary').click();
  await button(last, 'Turn off “Verbatim cycles” for DeepSeek-V4.1-Flash').press('Enter');
  await button(last, 'Undo').waitFor();
  assert.deepEqual(stored(dsh).models, [{ match: model, detectCycles: false }]);
  await page.keyboard.press('Enter');
  await button(last, 'Undo').waitFor({ state: 'detached' });
  assert.deepEqual(stored(dsh), { version: 1 });

  // The indicator and both rows share one poll, so its two requests alternate.
  await page.reload();
  await last.waitFor();
  const asked = [];
  await page.waitForRequest((request) => {
    if (request.url().includes('repeat-guard')) asked.push(request.postDataJSON().payload.method);
    return asked.length === 4;
  });
  assert.match(asked.join(' '), /^(status session|session status) \1$/);

  await web.ask('clearHistory');
  await indicator(page).waitFor({ state: 'detached' });
  await send(page, '/repeat-guard');
  await page.getByText('The history holds no record of this session.').first().waitFor();

  await newSession(page);
  dsh.model.play([answer('No loop here.')]);
  await turn('Something else.');
  await page.getByText('No loop here.').waitFor();
  assert.equal(await indicator(page).or(rows(page)).count(), 0);
});

test('an answer that is cut inside a code block reads as one message, and Copy gives all of it', {}, async (web) => {
  const { dsh, page, turn } = web;
  const opening = 'The parser needs a guard:\n\n```js\nfunction parse(source) {\n  const tokens = lex(source);\n';
  const repeated = '  if (tokens.length === 0) throw new Error("nothing to parse here");\n';
  const rest = '  return build(tokens);\n}\n```\n\nWith that, the build passes.';
  await newSession(page);
  dsh.model.play([{ parts: [{ think: THOUGHT }, { say: forever(opening, repeated) }], deltaLength: 40 }, answer(rest)]);
  await turn('Fix the parser.');
  await shows(rows(page), /1 cut/);
  await shows(page.locator('pre:visible'), /^function parse.*nothing to parse here.*return build\(tokens\);\s*}\s*$/s);
  assert.equal(await page.getByText('The parser needs a guard:').filter({ visible: true }).count(), 1);

  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await button(page.locator('[data-turn-tail]'), 'Copy').click();
  const copied = await until('the answer is copied', () => page.evaluate(() => navigator.clipboard.readText()));
  assert.equal(copied.replaceAll('\r\n', '\n'), opening + repeated + rest);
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
  await shows(rows(page).first(), 'Repeat Guard · 1 cut (Fillers) in subagents · Answered');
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
  await page.getByText('第 1 回合：打断 1 次（空话） · 已作答').first().waitFor();

  await send(page, '/repeat-guard off');
  await shows(indicator(page), '复读打断：本会话已关闭');
  assert.equal(await turn('Two'), 'Two was left alone.');
  await newSession(page);
  assert.equal(await turn('Three'), 'Three was cut.');
});
