import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import manifest from '../../manifest.json' with { type: 'json' };
import { scratchFolder, unpackedTarball } from './testing/dsh.ts';
import { THOUGHT, times } from './testing/script.ts';

const program = join(unpackedTarball(), `plugin/engines/${process.platform}-${process.arch}/dsh-repeat-guard`);

async function startEngine(t, home) {
  const child = spawn(program, { env: { ...process.env, DSH_HOME: home }, stdio: ['pipe', 'pipe', 'inherit'] });
  t.after(() => child.kill('SIGKILL'));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  async function ask(method, params) {
    send({ id: 1, method, params });
    for (;;) {
      const { id, result, error } = JSON.parse((await lines.next()).value);
      assert.ifError(error);
      if (id) return result;
    }
  }
  await ask('initialize', { protocol: manifest.protocol });
  return { send, ask, leave: () => once(child.stdin.end() && child, 'exit') };
}

test('32 engines that each confirm a cut and exit together store all 32', async (t) => {
  const home = scratchFolder();
  const ready = times(32, async (n) => {
    const { send, ask, leave } = await startEngine(t, home);
    const session = `session-${n}`;
    await ask('step/open', { stream: 1, session, model: { id: 'm' }, turn: 1, step: 1 });
    const text = THOUGHT + 'Let me go.\n'.repeat(50);
    const { remedies } = await ask('step/parts', { parts: [{ stream: 1, block: 0, where: 'reasoning', text }] });
    return () => {
      send({ id: 2, method: 'remedy/applied', params: { session, remedy: remedies[0].id } });
      return leave();
    };
  });
  await Promise.all((await Promise.all(ready)).map((confirmAndLeave) => confirmAndLeave()));

  const reader = await startEngine(t, home);
  const { records, counters } = await reader.ask('page/activity', {});
  await reader.leave();
  assert.deepEqual([records, counters.find(({ id }) => id === 'cut').count], [32, 32]);
});
