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

const reported = new Set<string>();

/** Reports a fault in the bridge itself, once for each place. */
export function reportFault(place: string, error: unknown): void {
  if (reported.has(place)) return;
  reported.add(place);
  say(`${place} failed, and the turn goes on without it: ${messageOf(error)}`);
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
