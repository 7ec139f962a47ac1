// What a model is called, and what the route to it allows.

import { signsHistory } from '../shared/signatures.ts';
import { offSaysNothing } from '../shared/thinking.ts';
import type { Host, Model } from '../wire.ts';
import { exampleIn, isSigned } from './replay.ts';
import type { Context, StreamOptions } from './types.ts';

/** The engine takes 256 bytes. */
const NAME_UNITS = 85;

export interface Route {
  model: Model;
  host: Pick<Host, 'dropsReasoning' | 'mayDemandSignature' | 'canEditHistory' | 'canTurnThinkingOff'>;
  /** pi-ai on chat completions, with nothing signed: we can write a replay state. */
  plain: boolean;
}

export async function routeOf(ctx: Context, request: StreamOptions, hasFormat4: boolean): Promise<Route> {
  const llm = ctx.get('llm');
  if (!llm) throw new Error('this dsh has no `llm` service');
  const { provider, model: id, messages, signal } = request;
  const { name, reasoning } = (await llm.resolveModelInfo(provider, id, signal).catch(() => undefined)) ?? {};
  const entry = llm.listConfigurableProviders().find((entry) => entry.provider === provider);
  const isPiAi = entry !== undefined && (entry.settingsNs.includes('pi-ai') || entry.settingsPath[0] === 'providers');
  // dsh does not tell a route's protocol. Where its adapter cannot be asked, only an earlier reply does.
  const piAi = llm.adapters?.get(provider)?.adapter.current?.().models?.getModel?.(provider, id);
  const api = piAi?.api ?? messages.findLast(({ source }) => source.replayState)?.source.replayState?.response?.api;
  const signs = signsHistory(provider, id, api);
  const plain = isPiAi && api !== undefined && !signs && !isSigned(exampleIn(request));
  const effort = request.reasoningEffort ?? reasoning?.defaultEffort ?? (isPiAi ? 'off' : undefined);
  const efforts = reasoning?.efforts ?? [];
  const hasSwitch = efforts.length > 1 && efforts.some(({ id }) => id === 'off') && !(piAi && offSaysNothing(piAi));
  const canChange = llm.adapterStream !== undefined;
  return {
    model: { id: id.slice(0, NAME_UNITS), provider: provider.slice(0, NAME_UNITS), name: name?.slice(0, NAME_UNITS) },
    plain,
    host: {
      // A reply with no replay state is foreign to pi-ai. Older hosts send its reasoning as text, and newer ones not at all.
      dropsReasoning: isPiAi && !plain && hasFormat4,
      mayDemandSignature: isPiAi,
      canEditHistory: canChange && !signs,
      canTurnThinkingOff: canChange && hasSwitch && effort !== 'off',
    },
  };
}

/** The models in dsh's picker, each as the first step of a chat would find it. */
export async function catalogOf(ctx: Context): Promise<{ models: (Model & { host: Host })[]; defaultModel?: Model }> {
  const llm = ctx.get('llm');
  // With no session to ask: `profileContext` is a service of the later hosts only.
  const hasFormat4 = ctx.get('profileContext') !== undefined;
  const canCompact = (ctx.get('agentPresets') ?? ctx.get('compaction')) !== undefined;
  const lists = (llm?.listProviders() ?? []).map(async ({ id: provider }) => {
    const listed = (await llm?.listModels(provider).catch(() => undefined)) ?? [];
    return Promise.all(listed.map(({ id }) => routeOf(ctx, { provider, model: id, messages: [] }, hasFormat4)));
  });
  const models = (await Promise.all(lists))
    .flat()
    .map(({ model, host }) => ({ ...model, host: { ...host, canCompact } }));
  const chosen = ctx.get('agentDefaultModel')?.currentSelection();
  return { models, defaultModel: chosen && (await routeOf(ctx, { ...chosen, messages: [] }, hasFormat4)).model };
}
