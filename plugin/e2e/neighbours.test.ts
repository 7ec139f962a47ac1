// The guard beside other plugins.

import assert from 'node:assert/strict';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { HOSTS, startDsh } from './testing/dsh.ts';
import { history } from './testing/ledger.ts';
import { answer, sing, write } from './testing/script.ts';

/** Sings until it runs without thinking, and then works, stops short and declines to go on. */
function script({ thinks, messages }) {
  if (!messages.some(({ role }) => role === 'tool')) return thinks ? sing() : write('a.txt', 'A.');
  return answer(messages.at(-1).role === 'tool' ? 'Now I will run the tests.' : '…');
}

for (const host of HOSTS) {
  describe(`dsh ${host}`, () => {
    async function playBeside(t, config) {
      const dsh = await startDsh(t, { host, script });
      // Only a file in the profile can import dsh's own packages.
      const profile = join(dsh.home, 'profiles/headless');
      copyFileSync(join(import.meta.dirname, 'testing/neighbour.mjs'), join(profile, 'neighbour.mjs'));
      const row = { id: 'neighbour', name: pathToFileURL(join(profile, 'neighbour.mjs')).href, config };
      writeFileSync(join(profile, 'cordis.patch.yml'), JSON.stringify([{ insert: [row] }]));
      const run = await dsh.ask();

      assert.deepEqual([run.code, run.stdout], [0, 'Now I will run the tests.\n'], run.stderr);
      assert.deepEqual(
        dsh.model.requests.map(({ thinks }) => thinks),
        [true, true, true, true, false, true, true],
      );
      assert.equal(history(dsh).length, 5);
      return dsh;
    }

    for (const first of [false, true]) {
      const where = first ? 'before' : 'after';
      for (const way of ['remembers its request', 'holds a flag']) {
        test(`each step is watched once when a plugin ${where} the guard makes it anew and ${way}`, (t) =>
          playBeside(t, { way, first }));
      }

      test(`a plugin ${where} the guard sees each step once, and a changed one as the agent loop's too`, async (t) => {
        const { home } = await playBeside(t, { way: 'counts requests', first });
        assert.equal(readFileSync(join(home, 'seen'), 'utf8'), 'true\n'.repeat(7));
      });
    }
  });
}
