// A real dsh in a scratch home, with the packed plugin installed and a scripted model behind it.

import assert from 'node:assert/strict';
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { readLogs, type SessionLog } from './log.ts';
import { type Model, startModel } from './model.ts';
import { type Route, routePatch } from './routes.ts';
import type { Script } from './script.ts';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const PRELOAD = fileURLToPath(new URL('preload.cjs', import.meta.url));
export const MAIN_HOST = '0.2.1-rc.2';
export const OLDEST_HOST = '0.1.0-rc.8';
export const HOSTS = [MAIN_HOST, OLDEST_HOST] as const;
export type Host = (typeof HOSTS)[number];

export interface Options {
  host?: Host;
  profile?: 'headless' | 'web';
  route?: Route;
  script: Script;
  /** False spares a demonstration or a benchmark the need for Python. */
  useRecipe?: boolean;
  settings?: object;
  env?: Record<string, string>;
  /** What to give `dsh plugin add`; false installs nothing. The default is the packed tarball. */
  install?: string | false;
  /** Rows for the profile's cordis.patch.yml. */
  patch?: (model: Model) => object[];
}

export interface Running {
  child: ChildProcess;
  stdout: string;
  stderr: string;
  exited: Promise<number | null>;
}

export type Ended = Running & { code: number | null };

export interface Dsh {
  home: string;
  workspace: string;
  model: Model;
  env: NodeJS.ProcessEnv;
  start(...args: string[]): Running;
  run(...args: string[]): Promise<Ended>;
  /** One headless turn. */
  ask(task?: string, ...flags: string[]): Promise<Ended>;
  /** Starts `dsh web`. The URL includes the login token, where the host has one. */
  web(): Promise<Running & { url: string; stop(): Promise<unknown> }>;
  writeSettings(settings: object | string): void;
  logs(): SessionLog[];
}

function command(host: Host): [string, ...string[]] {
  const tools = process.env.REPEAT_GUARD_TOOLS;
  if (!tools) throw new Error('run this through scripts/test, or source scripts/env.sh first');
  if (host === OLDEST_HOST) return [process.execPath, join(tools, 'dsh-0.1/node_modules/@deepseek-ai/dsh/lib/bin.js')];
  const runtime = join(tools, 'dsh-0.2/deepseek_harness_runtime/runtime');
  return [
    join(
      runtime,
      readdirSync(runtime).find((name) => /-(x64|arm64)(\.exe)?$/.test(name) && name.startsWith('deepseek')) ?? '',
    ),
  ];
}

export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'repeat-guard-')));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}
process.setMaxListeners(0);

/** scripts/test packs once for all files; a file that is run alone packs for this platform only. */
export function tarball(): string {
  if (!process.env.REPEAT_GUARD_TARBALL) {
    const platform = execFileSync('go', ['env', 'GOOS', 'GOARCH'], { encoding: 'utf8' }).trim().split(/\s+/).join('/');
    const env = { ...process.env, PLATFORMS: platform, OUT: scratchFolder() };
    process.env.REPEAT_GUARD_TARBALL = execFileSync('bash', [join(ROOT, 'scripts/pack')], {
      env,
      encoding: 'utf8',
    }).trim();
  }
  return process.env.REPEAT_GUARD_TARBALL;
}

export function unpackedTarball(): string {
  const folder = scratchFolder();
  execFileSync('tar', ['-xzf', '-', '--strip-components=1'], { input: readFileSync(tarball()), cwd: folder });
  return folder;
}

/** Resolves to the first truthy result of `probe`. */
export async function until<T>(what: string, probe: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(25)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`gave up waiting until ${what}`);
}

/** `t` is the test, which cleans up. */
export async function startDsh(t: { after(cleanUp: () => unknown): void }, options: Options): Promise<Dsh> {
  const { host = MAIN_HOST, profile = 'headless', route = 'deepseek', install } = options;
  const scratch = scratchFolder();
  // Every test proves that spaces and Chinese characters in paths do no harm.
  const home = join(scratch, 'dsh 主目录');
  const workspace = join(scratch, 'project');
  mkdirSync(workspace);
  const model = await startModel(options.script, options.useRecipe);
  const env: NodeJS.ProcessEnv = {
    ...process.env,
    DSH_HOME: home,
    DSH_TELEMETRY_DISABLED: '1',
    // Containers often have no sandbox that dsh can use.
    DSH_PERMISSION_MODE: 'danger-full-access',
    DEEPSEEK_API_KEY: 'scripted',
    DEEPSEEK_BASE_URL: model.url,
    DEEPSEEK_SEARCH_BASE_URL: model.url,
    NODE_TEST_CONTEXT: undefined,
    ...(host === MAIN_HOST && profile === 'web' && { NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)}` }),
    ...options.env,
  };
  const started: Running[] = [];
  t.after(async () => {
    for (const { child } of started) child.kill('SIGKILL');
    await Promise.all(started.map(({ exited }) => exited));
    model.close();
    rmSync(join(home, 'profiles'), { recursive: true, force: true, maxRetries: 5 });
    assert.deepEqual(model.refusals, [], 'the provider refused a request');
  });

  const dsh: Dsh = {
    home,
    workspace,
    model,
    env,
    start(...args) {
      const [program, ...leading] = command(host);
      const child = spawn(program, [...leading, ...args], { cwd: workspace, env, stdio: ['ignore', 'pipe', 'pipe'] });
      const running: Running = { child, stdout: '', stderr: '', exited: once(child, 'close').then(([code]) => code) };
      for (const name of ['stdout', 'stderr'] as const) {
        child[name].setEncoding('utf8').on('data', (text: string) => {
          running[name] += text;
        });
      }
      started.push(running);
      return running;
    },
    async run(...args) {
      const running = dsh.start(...args);
      const code = await running.exited;
      return { ...running, code };
    },
    ask: (task = 'Fix the build.', ...flags) => dsh.run('--profile', 'headless', ...flags, task),
    async web() {
      const running = dsh.start('web', '--no-open', '--host', '127.0.0.1', '--port', '0');
      const url = await until('dsh web prints its URL', () => {
        if (running.child.exitCode !== null) throw new Error(`dsh web exited: ${running.stderr}`);
        return /(http:\/\/127\.0\.0\.1:\d+\S*)\s/.exec(running.stdout + running.stderr)?.[1];
      });
      return Object.assign(running, { url, stop: () => Promise.all([running.exited, running.child.kill()]) });
    },
    writeSettings(settings) {
      mkdirSync(join(home, 'repeat-guard'), { recursive: true });
      writeFileSync(
        join(home, 'repeat-guard/settings.json'),
        typeof settings === 'string' ? settings : JSON.stringify(settings),
      );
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

/** The lines that Repeat Guard wrote to stderr. */
export function guardLines({ stderr }: { stderr: string }): string[] {
  return stderr.match(/\[Repeat Guard\].*/g) ?? [];
}
