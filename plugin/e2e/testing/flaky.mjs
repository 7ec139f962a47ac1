// Stands between the bridge and the real engine, and fails as a file says: `node flaky.mjs FOLDER ENGINE...`.

import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const [folder, program, ...args] = process.argv.slice(2);
const plan = join(folder, 'fault.json');
const planned = () => (existsSync(plan) ? JSON.parse(readFileSync(plan, 'utf8')) : undefined);
if (planned()?.how === 'stays down') process.exit(1);

const engine = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
engine.on('close', (code) => process.exit(code ?? 1));
engine.stdout.pipe(process.stdout);
engine.stdout.once('data', () => appendFileSync(join(folder, 'starts'), '.'));

for await (const line of createInterface(process.stdin)) {
  const { at, how } = planned() ?? {};
  if (at && new RegExp(at).test(line)) {
    rmSync(plan);
    if (how === 'is slow') await sleep(850);
    else if (how === 'freezes') await sleep(60_000);
    else {
      engine.stdout.unpipe().resume();
      if (how === 'dies for good') appendFileSync(plan, JSON.stringify({ how: 'stays down' }));
      if (how === 'dies before it answers') engine.stdin.write(`${line}\n`);
      break;
    }
  }
  engine.stdin.write(`${line}\n`);
}
engine.stdin.end();
