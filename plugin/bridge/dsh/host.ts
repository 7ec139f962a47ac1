// The services of dsh that differ between its generations, or that only a later one has.

import { readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { HostFacts } from '../engine/engine.ts';
import type { Agent, Compaction, Context, RpcResult } from './types.ts';

/** The web profile keeps compaction inside each agent preset. */
export function compactionOf(ctx: Context, agent: Agent): Compaction | undefined {
  return ctx.get('agentPresets')?.serviceFor(agent, 'compaction') ?? ctx.get('compaction');
}

export function activeGoal(ctx: Context, agent: Agent): { id: string; revision: number } | undefined {
  const goal = ctx.get('goals')?.get(agent);
  return goal?.phase === 'active' && goal.activation === 'armed' ? { id: goal.id, revision: goal.revision } : undefined;
}

/** A background job or a subagent of this session is running. Older hosts know a job's owner by its agent, and later ones by its id. */
export function isWaiting(ctx: Context, agent: Agent): boolean {
  const { id } = agent.session;
  const jobs = [id, agent].flatMap((caller) => ctx.get('jobs')?.list(caller) ?? []);
  if (jobs.some((job) => job.status === 'running' && (job.owner ?? job.ownerSession) === id)) return true;
  const isChild = ({ session: { header } }: Agent) => header.origin === 'subagent' && header.parentSession === id;
  return (ctx.get('agents')?.list() ?? []).some(
    (other) => isChild(other) && (other.status === 'running' || isWaiting(ctx, other)),
  );
}

/** dsh loads the `.env` of the folder that it starts in, but a cloned repository must not switch the guard off or name a command. */
export function trustedEnvironment(ctx: Context): NodeJS.ProcessEnv {
  const launch = ctx.get('launchEnvironment');
  const trusted = Object.entries(process.env).map(([name, value]) =>
    launch?.get(name)?.source === 'project-env' ? [name, launch.getFrom(name, ['user-env'])?.value] : [name, value],
  );
  return Object.fromEntries(trusted);
}

export function hostFacts(ctx: Context): HostFacts {
  const profile = ctx.get('profileContext');
  return {
    dshVersion: dshVersion(profile?.installAnchor),
    profile: profile?.name ?? (ctx.baseUrl ? basename(fileURLToPath(ctx.baseUrl)) : undefined),
  };
}

/** Older hosts do not say where they are installed, but run from `lib/bin.js` of their package. */
function dshVersion(installAnchor: string | undefined): string | undefined {
  try {
    const path = installAnchor ?? join(dirname(realpathSync(process.argv[1] ?? '')), '..', 'package.json');
    const { name, version } = JSON.parse(readFileSync(path, 'utf8')) as { name: string; version: string };
    return name === '@deepseek-ai/dsh' ? version : undefined;
  } catch {
    return undefined;
  }
}

/** Serves the page through dsh's connection, which checks origin and login first. */
export function servePage(ctx: Context, answer: (payload: unknown) => Promise<RpcResult>): void {
  ctx.inject(['connection'], ({ connection }) => {
    if (!connection.fetch) {
      connection.rpc.handle('/repeat-guard', (_endpoint, payload) => answer(payload), { authority: 'loopback' });
      return;
    }
    connection.fetch.register({
      path: '/api/repeat-guard/call',
      methods: ['POST'],
      requestBody: 'buffered',
      async fetch(request) {
        const body = (await request.json().catch(() => undefined)) as
          | { rpcId?: unknown; payload?: unknown }
          | undefined;
        if (typeof body?.rpcId !== 'string') return new Response('expected a client-request', { status: 400 });
        return Response.json({ type: 'server-response', rpcId: body.rpcId, result: await answer(body.payload) });
      },
    });
  });
}
