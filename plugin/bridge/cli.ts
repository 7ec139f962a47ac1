#!/usr/bin/env node
// The package's `dsh-repeat-guard` command: runs the engine that suits this machine.

import { spawnSync } from 'node:child_process';
import { locateEngine, places } from './locate.ts';
import { Outage, say } from './report.ts';

try {
  const { status, error } = spawnSync(await locateEngine(places()), process.argv.slice(2), { stdio: 'inherit' });
  if (error) throw error;
  process.exitCode = status ?? 1;
} catch (error) {
  say(Outage.from(error).message);
  process.exitCode = 1;
}
