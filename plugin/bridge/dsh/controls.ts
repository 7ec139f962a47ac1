// What people ask of the guard: the settings page's calls, and the `/repeat-guard` command.

import type { Engine } from '../engine/engine.ts';
import { faultWarnings, messageOf } from '../report.ts';
import type { StatusQuery, Switch, Text } from '../wire.ts';
import { servePage } from './host.ts';
import type { Command, Context, RpcResult } from './types.ts';

const WITHOUT_ENGINE: Record<'starting' | 'down', Text> = {
  starting: { en: 'Repeat Guard: starting, not guarding yet', zh: '复读打断：正在启动，尚未开始守护' },
  down: { en: 'Repeat Guard: engine down', zh: '复读打断：引擎未运行' },
};

export function offerControls(ctx: Context, engine: Engine): void {
  servePage(ctx, (payload) => answerPage(engine, payload));
  ctx.inject(['commands'], ({ commands }) => {
    commands.register(command(engine));
  });
}

async function answerPage(engine: Engine, payload: unknown): Promise<RpcResult> {
  try {
    const { method, params } = (payload ?? {}) as { method?: unknown; params?: Partial<StatusQuery & Switch> };
    if (typeof method !== 'string') throw new Error('expected {method, params}');
    const session = params?.session ? String(params.session).slice(0, 80) : undefined;
    if (method === 'status') {
      const lang = params?.lang === 'zh' || params?.lang === 'en' ? params.lang : undefined;
      return { ok: true, value: await engine.status({ session, lang }) };
    }
    const { connection } = engine;
    if (!connection) throw new Error('the engine is not running');
    const asked =
      method === 'switch'
        ? connection.request('session/switch', { session: session ?? '', off: params?.off === true })
        : connection.requestForPage(method, params ?? {});
    return { ok: true, value: await asked };
  } catch (error) {
    // Older hosts accept only their own error codes.
    return { ok: false, error: { code: 'internal', message: messageOf(error), details: {} } };
  }
}

function command(engine: Engine): Command {
  return {
    name: 'repeat-guard',
    description: 'Show what the guard did, or switch it for this session · 查看或开关复读打断',
    input: { hint: '[on|off]' },
    async handler({ agent, rawInput }) {
      const typed = { session: agent.session.id, input: rawInput.slice(0, 100) };
      const reply = await engine.connection?.request('session/command', typed).catch(() => undefined);
      if (reply)
        return {
          kind: reply.failed ? 'error' : 'success',
          text: [reply.text, ...faultWarnings().flatMap(both)].join('\n'),
        };
      const status = await engine.status();
      const lines = [
        WITHOUT_ENGINE[status.state === 'starting' ? 'starting' : 'down'],
        'reason' in status && status.reason,
      ];
      return { kind: 'error', text: lines.flatMap((line) => (line ? both(line) : [])).join('\n') };
    },
  };
}

/** Only the engine knows the reader's language. */
function both({ en, zh }: Text): string[] {
  return [en, zh];
}
