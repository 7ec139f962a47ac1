import { messageOf } from '../report.ts';
import type { Text } from '../wire.ts';

/** Why the engine is not running, in words for the status line. */
export class Outage extends Error {
  readonly reason: Text;

  constructor(reason: Text) {
    super(reason.en);
    this.reason = reason;
  }

  static from(error: unknown): Outage {
    if (error instanceof Outage) return error;
    const cause = messageOf(error);
    return new Outage({ en: `the engine could not start: ${cause}`, zh: `引擎无法启动：${cause}` });
  }
}
