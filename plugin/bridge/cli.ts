#!/usr/bin/env node
// The package's `dsh-repeat-guard` command: runs the engine that suits this machine.

import { spawnSync } from 'node:child_process';
import { locateEngine, places } from './engine/locate.ts';
import { Outage } from './engine/outage.ts';
import { say } from './report.ts';

try {
  const { status, error } = spawnSync(await locateEngine(places(import.meta.url)), process.argv.slice(2), {
    stdio: 'inherit',
  });
  if (error) throw error;
  process.exitCode = status ?? 1;
} catch (error) {
  say(Outage.from(error).message);
  process.exitCode = 1;
}
