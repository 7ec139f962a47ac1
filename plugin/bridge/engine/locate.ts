// Finds an engine that can run on this machine.

import { execFile } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { constants, existsSync } from 'node:fs';
import { access, chmod, copyFile, mkdir, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { messageOf, say } from '../report.ts';
import { Outage } from './outage.ts';

const KEEP_OTHER_ENGINES_MS = 30 * 24 * 3600 * 1000;

const AGENTS = {
  dsh: { homeVariable: 'DSH_HOME', defaultHome: '~/.dsh', install: 'dsh plugin add' },
  pi: { homeVariable: 'PI_CODING_AGENT_DIR', defaultHome: '~/.pi/agent', install: 'pi install' },
};

export interface Places {
  agent: keyof typeof AGENTS;
  packageRoot: string;
  /** The agent's folder. */
  home: string;
  platform: NodeJS.Platform;
  /** What the engine, and its build, run with. */
  env: NodeJS.ProcessEnv;
}

/** `entry` is the URL of an entry module. Bundled or not, it sits two folders below the package root. */
export function places(entry: string, agent: Places['agent'], knownHome?: string, env = process.env): Places {
  const { homeVariable, defaultHome } = AGENTS[agent];
  const home = knownHome ?? resolve((env[homeVariable]?.trim() || defaultHome).replace(/^~(?=$|[\\/])/, homedir));
  const packageRoot = fileURLToPath(new URL('../..', entry));
  return { agent, packageRoot, home, platform: process.platform, env: { ...env, [homeVariable]: home } };
}

export async function locateEngine(at: Places, signal?: AbortSignal): Promise<string> {
  if (at.env.REPEAT_GUARD_ENGINE) return resolve(at.env.REPEAT_GUARD_ENGINE);
  const prebuilt = join(at.packageRoot, 'plugin', 'engines', `${at.platform}-${process.arch}`, engineName(at));
  if (!existsSync(prebuilt)) return cached(at, await sourceFiles(at.packageRoot), (path) => build(at, path, signal));

  // Windows cannot replace a running program, so running the package's own file would block upgrades.
  // Elsewhere a copy is needed only if pnpm dropped the executable bit.
  if (at.platform !== 'win32' && (await succeeds(access(prebuilt, constants.X_OK)))) return prebuilt;
  const copy = (path: string): Promise<void> => copyFile(prebuilt, path).then(() => chmod(path, 0o755));
  return cached(at, [prebuilt], copy).catch(async () => {
    // The home is full or read-only.
    await succeeds(chmod(prebuilt, 0o755));
    return prebuilt;
  });
}

function engineName({ platform }: Places): string {
  return platform === 'win32' ? 'dsh-repeat-guard.exe' : 'dsh-repeat-guard';
}

function succeeds(work: Promise<unknown>): Promise<boolean> {
  return work.then(
    () => true,
    () => false,
  );
}

async function sourceFiles(root: string): Promise<string[]> {
  const files = ['manifest.json', 'go.mod', 'go.sum', 'main.go'].map((name) => join(root, name));
  for (const folder of ['configform', 'hooks', 'plugin']) {
    for (const entry of await readdir(join(root, folder), { recursive: true, withFileTypes: true })) {
      if (entry.isFile()) files.push(join(entry.parentPath, entry.name));
    }
  }
  return files.sort();
}

/** Returns the engine made from these inputs, making it first if the cache lacks it. */
async function cached(at: Places, inputs: string[], make: (path: string) => Promise<void>): Promise<string> {
  const digest = createHash('sha256').update(`${at.platform}-${process.arch}`);
  for (const input of inputs) digest.update(await readFile(input));
  const engines = join(at.home, 'repeat-guard', 'engines');
  const engine = join(engines, digest.digest('hex').slice(0, 16), engineName(at));
  if (existsSync(engine)) return engine;

  await succeeds(removeOld(engines));
  await mkdir(dirname(engine), { recursive: true, mode: 0o700 });
  // Another process may be doing the same, and must never find half a file.
  const draft = `${engine}.${randomUUID()}`;
  try {
    await make(draft);
    await rename(draft, engine);
  } catch (error) {
    await rm(draft, { force: true });
    if (!existsSync(engine)) throw error;
  }
  return engine;
}

/** A recent one may belong to another profile. */
async function removeOld(engines: string): Promise<void> {
  for (const name of await readdir(engines)) {
    const folder = join(engines, name);
    if (Date.now() - (await stat(folder)).mtimeMs > KEEP_OTHER_ENGINES_MS) await rm(folder, { recursive: true });
  }
}

function build(at: Places, output: string, signal?: AbortSignal): Promise<void> {
  const env = { ...at.env, CGO_ENABLED: '0', GOWORK: 'off', GOOS: '', GOARCH: '' };
  const { install } = AGENTS[at.agent];
  const flags = ['build', '-mod=readonly', '-buildvcs=false', '-trimpath', '-ldflags=-s -w', '-o', output, '.'];
  return new Promise((built, failed) => {
    const go = execFile('go', flags, { cwd: at.packageRoot, env, signal, windowsHide: true }, (error, _out, stderr) => {
      if (!error) {
        say(`built the engine, and cached it in ${dirname(output)}`);
        return built();
      }
      if (error.code === 'ENOENT') {
        return failed(
          new Outage({
            en: `this install has no prebuilt engine, and Go is not on PATH. Install the release tarball with \`${install}\`, or install Go 1.26 or later and restart ${at.agent}`,
            zh: `此安装不含预编译的引擎，PATH 中也找不到 Go。请用 \`${install}\` 安装发布的压缩包，或安装 Go 1.26 及以上版本后重启 ${at.agent}`,
          }),
        );
      }
      const cause = (stderr.trim() || messageOf(error)).slice(-400);
      failed(new Outage({ en: `building the engine failed: ${cause}`, zh: `引擎编译失败：${cause}` }));
    });
    go.once('spawn', () => say('this install has no prebuilt engine, so it is being built once with Go'));
  });
}
