// What the page says of a turn, held against the turn itself.

import assert from 'node:assert/strict';
import { describe } from 'node:test';
import {
  button,
  closeSettings,
  field,
  newSession,
  openSettings,
  sharingWeb,
  shows,
  type Web,
} from './testing/browser.ts';
import { answer, type Reply, THOUGHT, tic } from './testing/script.ts';

const textOf = ({ parts }: Reply, kind: 'think' | 'say') => parts.map((part) => part[kind] ?? '').join('');
const thinking = (think: string): Reply => ({ parts: [{ think }, { say: 'Left alone.' }], deltaLength: 20 });
const saying = (say: string): Reply => ({ parts: [{ think: THOUGHT }, { say }], deltaLength: 20 });

/** Plays a turn in a new session, and returns whether the guard stepped in. */
async function stepsIn({ dsh, page, turn }: Web, reply: Reply, task = 'Fix the build.'): Promise<boolean> {
  await newSession(page);
  const before = dsh.model.requests.length;
  dsh.model.play([reply, answer('The build is fixed.')]);
  await turn(task);
  return dsh.model.requests.length > before + 1;
}

/** Asserts that Try it and a live turn agree, and returns what the page said. */
async function bothSay(web: Web, acts: boolean, reply: Reply, part = 'Reasoning'): Promise<string> {
  const section = await openSettings(web.page);
  const trial = section.getByTestId('trial');
  await field(section, 'Try it').fill('');
  await trial.getByText('Tried').waitFor({ state: 'detached' });
  await field(section, 'Part of the reply').selectOption({ label: part });
  await field(section, 'Try it').fill(textOf(reply, part === 'Reasoning' ? 'think' : 'say'));
  await shows(trial, /Tried/);
  const said = await trial.innerText();
  await closeSettings(web.page);
  assert.deepEqual([!/left alone/i.test(said), await stepsIn(web, reply)], [acts, acts], said);
  return said;
}

for (const [route, shownName, cutsOneFiller] of [
  ['deepseek', 'DeepSeek-V4.1-Flash', true],
  ['anthropic-messages', 'local/claude-small', false],
] as const) {
  describe(`on the ${route} route`, () => {
    const test = sharingWeb({ route });
    const song = thinking(THOUGHT + 'Onward.\n\n'.repeat(200));

    test('Try it gives the live verdict on a filler and on a finished reply', {}, async (web) => {
      const said = await bothSay(web, cutsOneFiller, tic('Left alone.'));
      assert.match(said, cutsOneFiller ? /^Cut at/ : /provider/);
      await bothSay(web, true, saying('The parser is at fault. Let me open the file.'), 'A finished reply');
    });

    const settings = { sensitivity: 'phrases', models: [{ match: shownName, phrases: ['Onward.'] }] };
    test("and with the model's own entry, and with a typo in the file", { settings }, async (web) => {
      assert.ok((await bothSay(web, true, song)).includes(`with the entry “${shownName}”`));
      web.dsh.writeSettings({ sensitivity: 'phrases', models: [], mode: 'gaurd' });
      assert.match(await bothSay(web, true, song), /The file is broken/);
      web.dsh.writeSettings({ sensitivity: 'phrases' });
      await bothSay(web, false, song);
    });

    if (route !== 'deepseek') return;
    for (const [name, reply, task] of [
      ['a loop of two phrases', thinking(THOUGHT + 'Let me go.\n\nLet me run.\n\n'.repeat(200))],
      ['a chant in a thought', thinking(THOUGHT + 'Row on.\nPull hard.\n'.repeat(200))],
      ['a chant that was asked for', saying('Row on.\nPull hard.\n'.repeat(1500)), 'Write a chant for the crew.'],
      ['an announcement', saying('The parser is at fault. Let me open the file.')],
    ] as const) {
      test(`the change offered for ${name} lets the turn pass`, {}, async (web) => {
        assert.equal(await stepsIn(web, reply, task), true);
        const row = web.page.getByTestId('turn-row');
        await row.locator('summary').click();
        await row.getByTestId('history-entry').getByRole('button').click();
        await button(row, 'Undo').waitFor();
        assert.equal(await stepsIn(web, reply, task), false);
      });
    }

    test('after one click on Only loops, a stall is left alone and a loop is still cut', {}, async (web) => {
      const section = await openSettings(web.page);
      await button(section, 'Only loops').click();
      await shows(section.getByTestId('save-status'), 'Saved. It applies now.');
      await closeSettings(web.page);
      assert.deepEqual([await stepsIn(web, { parts: [{ think: THOUGHT }] }), await stepsIn(web, song)], [false, true]);
    });
  });
}
