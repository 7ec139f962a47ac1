// What people ask of the guard: the settings page's calls, and the `/repeat-guard` command.

import type { Command, Context, RpcResult } from './dsh.ts';
import type { Engine } from './engine.ts';
import { servePage } from './host.ts';
import type { Status, Text } from './protocol.ts';
import { messageOf } from './report.ts';

const STATES: Record<Status['state'], Text> = {
  guarding: { en: 'guarding', zh: '守护中' },
  observing: { en: 'observing', zh: '仅观察' },
  off: { en: 'off', zh: '已关闭' },
  starting: { en: 'starting, not guarding yet', zh: '正在启动，尚未开始守护' },
  down: { en: 'engine down', zh: '引擎未运行' },
};
const SESSION_OFF: Text = { en: 'off for this session', zh: '本会话已关闭' };

export function offerControls(ctx: Context, engine: Engine): void {
  servePage(ctx, (payload) => answerPage(engine, payload));
  ctx.inject(['commands'], ({ commands }) => {
    commands.register(command(engine));
  });
}

async function answerPage(engine: Engine, payload: unknown): Promise<RpcResult> {
  try {
    const { method, params } = (payload ?? {}) as { method?: unknown; params?: { session?: unknown } };
    if (typeof method !== 'string') throw new Error('expected {method, params}');
    if (method === 'status') {
      return {
        ok: true,
        value: await engine.status(params?.session ? String(params.session).slice(0, 256) : undefined),
      };
    }
    if (!engine.connection) throw new Error('the engine is not running');
    return { ok: true, value: await engine.connection.requestForPage(method, params ?? {}) };
  } catch (error) {
    // Older hosts accept only their own error codes.
    return { ok: false, error: { code: 'internal', message: messageOf(error), details: {} } };
  }
}

function command(engine: Engine): Command {
  return {
    name: 'repeat-guard',
    description: 'Show the status, or switch the guard for this session · 查看或开关复读打断',
    input: { hint: '[on|off]' },
    async handler({ agent, rawInput }) {
      const word = rawInput.trim().toLowerCase();
      if (!['', 'status', 'on', 'off'].includes(word))
        return { kind: 'error', text: 'Usage · 用法: /repeat-guard [on|off]' };
      const session = agent.session.id;
      const switching = word === 'on' || word === 'off';
      const switched =
        switching &&
        (await engine.connection?.request('session/switch', { session, off: word === 'off' }).catch(() => {}));
      return { kind: switching && !switched ? 'error' : 'success', text: describe(await engine.status(session)) };
    },
  };
}

/** A command's handler is not told the reader's language, so it gives both. */
function describe({ state, sessionOff, reason, engineVersion, dshVersion, warnings }: Status): string {
  const now = sessionOff ? SESSION_OFF : STATES[state];
  const details = [...(reason ? [reason] : []), ...warnings].flatMap(({ en, zh }) => [en, zh]);
  const versions = [engineVersion && `engine ${engineVersion}`, dshVersion && `dsh ${dshVersion}`].filter(Boolean);
  return [`Repeat Guard: ${now.en} · 复读打断：${now.zh}`, ...details, versions.join(', ')].filter(Boolean).join('\n');
}
