// What people ask of the guard: the settings page's calls, and the `/repeat-guard` command.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Engine } from '../engine/engine.ts';
import { messageOf, reportFault } from '../report.ts';
import { answerCommand, COMMAND } from '../shared/command.ts';
import type { StatusQuery, Switch } from '../wire.ts';
import { servePage } from './host.ts';
import { catalogOf } from './route.ts';
import type { Context, RpcResult } from './types.ts';

const CATALOG_WITHIN_MS = 2000;

export function offerControls(ctx: Context, engine: Engine): void {
  servePage(ctx, (payload) => answerPage(ctx, engine, payload));
  ctx.inject(['commands'], ({ commands }) => {
    commands.register({
      ...COMMAND,
      input: { hint: '[on|off]' },
      async handler({ agent, rawInput }) {
        const { failed, text } = await answerCommand(engine, agent.session.id, rawInput);
        return { kind: failed ? 'error' : 'success', text };
      },
    });
  });
}

async function answerPage(ctx: Context, engine: Engine, payload: unknown): Promise<RpcResult> {
  try {
    const { method, params } = (payload ?? {}) as { method?: unknown; params?: Partial<StatusQuery & Switch> };
    if (typeof method !== 'string') throw new Error('expected {method, params}');
    const session = params?.session ? String(params.session).slice(0, 80) : undefined;
    // An adapter may ask its provider for the list, and the page must not hang on that.
    const catalog = await Promise.race([catalogOf(ctx), sleep(CATALOG_WITHIN_MS, undefined, { ref: false })]).catch(
      (error) => reportFault('listing the models', error),
    );
    const listed = { models: undefined, defaultModel: undefined, ...catalog };
    if (method === 'status') {
      const lang = params?.lang === 'zh' || params?.lang === 'en' ? params.lang : undefined;
      return { ok: true, value: await engine.status({ session, lang, ...listed }) };
    }
    const { connection } = engine;
    if (!connection) throw new Error('the engine is not running');
    const asked =
      method === 'switch'
        ? connection.request('session/switch', { session: session ?? '', off: params?.off === true })
        : connection.requestAside(`page/${method}`, { ...params, ...listed });
    return { ok: true, value: await asked };
  } catch (error) {
    // Older hosts accept only their own error codes.
    return { ok: false, error: { code: 'internal', message: messageOf(error), details: {} } };
  }
}
