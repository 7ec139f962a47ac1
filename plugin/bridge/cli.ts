#!/usr/bin/env node
// The package's `dsh-repeat-guard` command: runs the engine that suits this machine.

import { spawnSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { locateEngine, places } from './engine/locate.ts';
import { Outage } from './engine/outage.ts';
import { say } from './report.ts';

try {
  // An engine that must be built or copied is kept in that agent's folder.
  const { agent } = parseArgs({ options: { agent: { type: 'string' } }, strict: false }).values;
  const engine = await locateEngine(places(import.meta.url, String(agent).toLowerCase() === 'pi' ? 'pi' : 'dsh'));
  const { status, error } = spawnSync(engine, process.argv.slice(2), { stdio: 'inherit' });
  if (error) throw error;
  process.exitCode = status ?? 1;
} catch (error) {
  say(Outage.from(error).message);
  process.exitCode = 1;
}
