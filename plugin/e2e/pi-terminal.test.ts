// pi's terminal UI, watched in a pseudo-terminal.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { startPi } from './testing/pi.ts';
import { scratchFolder, until } from './testing/scratch.ts';
import { answer, bash, sing, singInChinese } from './testing/script.ts';

const skip = spawnSync('tmux', ['-V']).status !== 0 && 'needs tmux';

test('a cut is one line, the loop leaves the screen, and the guard still works after /reload', { skip }, async (t) => {
  const socket = join(scratchFolder(), 'tmux');
  const tmux = (...args) =>
    execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...args], { env: pi.env, encoding: 'utf8' });
  t.after(() => tmux('kill-server'));
  const pi = await startPi(t, { script: [{ ...sing(), pace: 30 }, bash('echo 42'), answer('The marker is 42.')] });
  tmux('new-session', '-d', '-x', '100', '-y', '90', '-c', pi.workspace, ...pi.command);
  const shows = (pattern) =>
    until(`the screen shows ${pattern}`, () => {
      const screen = tmux('capture-pane', '-p');
      return pattern.test(screen) && screen;
    });
  async function type(line, then) {
    tmux('send-keys', '-l', line);
    await shows(new RegExp(line.trim()));
    tmux('send-keys', 'Enter');
    return shows(then);
  }

  await shows(/\[Extensions\]/);
  const afterCut = await type('What does the marker say', /The marker is 42/);
  assert.deepEqual(afterCut.match(/\[Repeat Guard\].*/g), ['[Repeat Guard] Repetition cut; back to work']);
  assert.match(afterCut, /The build fails in the parser/);
  assert.doesNotMatch(afterCut, /Let me go/);

  tmux('send-keys', 'C-o');
  await shows(/automatic message/);
  tmux('send-keys', 'C-o');
  await type('/repeat-guard ', /guarding/);

  await type('/reload ', /Reloaded/);
  pi.model.play([singInChinese(), answer('构建修好了。')]);
  assert.match(await type('修一下构建', /构建修好了/), /\[Repeat Guard\] 已打断复读/);
});
