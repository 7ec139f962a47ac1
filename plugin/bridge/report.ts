import type { Text } from './protocol.ts';

/** Writes one line to stderr. Stdout is the answer in headless runs. */
export function say(line: string): void {
  process.stderr.write(`[Repeat Guard] ${line.replace(/\p{Cc}+/gu, ' ')}\n`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Why the engine is not running, in words for the status line. */
export class Outage extends Error {
  readonly reason: Text;

  constructor(en: string, zh: string) {
    super(en);
    this.reason = { en, zh };
  }

  static from(error: unknown): Outage {
    if (error instanceof Outage) return error;
    const cause = messageOf(error);
    return new Outage(`the engine could not start: ${cause}`, `引擎无法启动：${cause}`);
  }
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

/** Runs work that must never throw into dsh. */
export function safely<T>(place: string, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    reportFault(place, error);
    return undefined;
  }
}
