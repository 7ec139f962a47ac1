import { messageOf } from '../report.ts';
import type { Text } from '../wire.ts';

/** Why the engine is not running, in words for the status line. */
export class Outage extends Error {
  readonly reason: Text;

  constructor(reason: Text) {
    super(reason.en);
    this.reason = reason;
  }

  static from(error: unknown, platform = process.platform): Outage {
    if (error instanceof Outage) return error;
    const cause = messageOf(error);
    // Node has no name for the error with which Windows refuses a program by policy.
    if (platform === 'win32' && /^spawn.* UNKNOWN$/.test(cause)) {
      return new Outage({
        en: 'Windows did not let the engine start (spawn UNKNOWN). It is unsigned, so Smart App Control or an application control policy may have blocked it; see Windows Security → App & browser control',
        zh: 'Windows 阻止了引擎启动（spawn UNKNOWN）。引擎没有数字签名，可能被“智能应用控制”或应用程序控制策略拦截，请查看“Windows 安全中心 → 应用和浏览器控制”',
      });
    }
    return new Outage({ en: `the engine could not start: ${cause}`, zh: `引擎无法启动：${cause}` });
  }
}
