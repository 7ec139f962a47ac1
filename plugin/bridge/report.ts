import type { Text } from './wire.ts';

/** Stdout is the answer in headless runs. */
let write = (line: string): unknown => process.stderr.write(`${line}\n`);

/** For an agent whose terminal UI stderr would garble. */
export function sayThrough(sink: typeof write): void {
  write = sink;
}

export function say(line: string): void {
  write(`[Repeat Guard] ${line.replace(/\p{Cc}+/gu, ' ')}`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const faults = new Map<string, Text>();

/** The bridge's own faults so far, for the status. */
export function faultWarnings(): Text[] {
  return [...faults.values()];
}

/** Reports a fault in the bridge itself, once for each place. */
export function reportFault(place: string, error: unknown): void {
  if (faults.has(place)) return;
  const cause = messageOf(error);
  const en = `${place} failed, and the turn goes on without it: ${cause}`;
  faults.set(place, { en, zh: `插件内部出错（${place}），已跳过这一步，回合照常进行：${cause}` });
  say(en);
}

/** Runs work that must never throw into the agent. */
export function safely<T>(place: string, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    reportFault(place, error);
    return undefined;
  }
}
