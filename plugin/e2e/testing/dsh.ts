// A real dsh in a scratch home, with the packed plugin installed and a scripted model behind it.

import { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readLogs, type SessionLog } from './log.ts';
import type { Model } from './model.ts';
import { routePatch } from './routes.ts';
import {
  type Agent,
  type AgentOptions,
  ended,
  type Running,
  scratchFolder,
  setUp,
  type Test,
  tarball,
  toolsFolder,
  until,
} from './scratch.ts';

export { guardLines, ROOT, type Running, scratchFolder, tarball, unpackedTarball, until } from './scratch.ts';

const PRELOAD = fileURLToPath(new URL('preload.cjs', import.meta.url));
export const MAIN_HOST = '0.2.1-rc.2';
export const OLDEST_HOST = '0.1.0-rc.8';
export const HOSTS = [MAIN_HOST, OLDEST_HOST] as const;
export type Host = (typeof HOSTS)[number];

export interface Options extends AgentOptions {
  host?: Host;
  profile?: 'headless' | 'web';
  /** Rows for the profile's cordis.patch.yml. */
  patch?: (model: Model) => object[];
}

export interface Dsh extends Agent {
  /** Starts `dsh web`. The URL includes the login token, where the host has one. */
  web(): Promise<Running & { url: string; stop(): Promise<unknown> }>;
  logs(): SessionLog[];
}

function command(host: Host): [string, ...string[]] {
  const tools = toolsFolder();
  if (host === OLDEST_HOST) return [process.execPath, join(tools, 'dsh-0.1/node_modules/@deepseek-ai/dsh/lib/bin.js')];
  const runtime = join(tools, 'dsh-0.2/deepseek_harness_runtime/runtime');
  return [
    join(
      runtime,
      readdirSync(runtime).find((name) => /-(x64|arm64)(\.exe)?$/.test(name) && name.startsWith('deepseek')) ?? '',
    ),
  ];
}

export async function startDsh(t: Test, options: Options): Promise<Dsh> {
  const { host = MAIN_HOST, profile = 'headless', route = 'deepseek', install } = options;
  const base = await setUp(t, command(host), options, (home, model) => ({
    DSH_HOME: home,
    PI_CODING_AGENT_DIR: undefined,
    DSH_TELEMETRY_DISABLED: '1',
    // Containers often have no sandbox that dsh can use.
    DSH_PERMISSION_MODE: 'danger-full-access',
    DEEPSEEK_BASE_URL: model.url,
    DEEPSEEK_SEARCH_BASE_URL: model.url,
    ...(host === MAIN_HOST && profile === 'web' && { NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)}` }),
  }));
  const { home, model } = base;
  t.after(() => rmSync(join(home, 'profiles'), { recursive: true, force: true, maxRetries: 5 }));
  const firstLog = () => readLogs(home)[0] as SessionLog;

  const dsh: Dsh = {
    ...base,
    ask: (...args) => ended(dsh.begin(...args)),
    begin: (task = 'Fix the build.', ...flags) => dsh.start('--profile', 'headless', ...flags, task),
    askAgain: (task) => dsh.ask(task, '--session-id', firstLog().id),
    sessionId: () => firstLog().id,
    notices: () => firstLog().notices.map(({ content }) => content[0].text),
    async web() {
      const running = dsh.start('web', '--no-open', '--host', '127.0.0.1', '--port', '0');
      const url = await until('dsh web prints its URL', () => {
        if (running.child.exitCode !== null) throw new Error(`dsh web exited: ${running.stderr}`);
        return /(http:\/\/127\.0\.0\.1:\d+\S*)\s/.exec(running.stdout + running.stderr)?.[1];
      });
      return Object.assign(running, { url, stop: () => Promise.all([running.exited, running.child.kill()]) });
    },
    logs: () => readLogs(home),
  };

  if (install) await addPlugin(dsh, profile, install);
  else if (install === undefined) await addTarball(dsh, host, profile);
  if (options.settings) dsh.writeSettings(options.settings);
  const patch = [...routePatch(route, model.url), ...(options.patch?.(model) ?? [])];
  if (patch.length > 0) writeFileSync(join(home, 'profiles', profile, 'cordis.patch.yml'), JSON.stringify(patch));
  return dsh;
}

async function addPlugin(dsh: Dsh, profile: string, source: string): Promise<void> {
  const added = await dsh.run('plugin', '--profile', profile, 'add', source);
  if (added.code !== 0) throw new Error(`dsh plugin add failed: ${added.stdout}${added.stderr}`);
}

const freshHomes = new Map<string, string>();

/** Installing takes as long as a turn, so a file's later tests get a copy of its first one's fresh home. */
async function addTarball(dsh: Dsh, host: Host, profile: string): Promise<void> {
  const whole = { recursive: true, verbatimSymlinks: true };
  const fresh = freshHomes.get(host + profile);
  if (fresh) return cpSync(fresh, dsh.home, whole);
  await addPlugin(dsh, profile, tarball());
  const copy = scratchFolder();
  cpSync(dsh.home, copy, whole);
  freshHomes.set(host + profile, copy);
}
