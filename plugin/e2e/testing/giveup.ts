// An onGiveUp program, and what it was told.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from './scratch.ts';

/** Notes its stdin in the agent's folder. Given a file's name, it first waits until that file is there. */
export function noteEvents(waitFor = '.'): string[] {
  const program = `
    const fs = require('node:fs');
    process.chdir(process.env.PI_CODING_AGENT_DIR ?? process.env.DSH_HOME);
    const event = fs.readFileSync(0);
    const note = () => (fs.existsSync(process.argv[1]) ? fs.appendFileSync('events.jsonl', event) : setTimeout(note, 20));
    note();`;
  return [process.execPath, '-e', program.replace(/\s+/g, ' ').trim(), waitFor];
}

export function eventsIn({ home }: Agent): Record<string, unknown>[] {
  const path = join(home, 'events.jsonl');
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line));
}
