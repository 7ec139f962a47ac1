import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, globSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import manifest from '../../manifest.json' with { type: 'json' };
import { guardLines, HOSTS, ROOT, scratchFolder, startDsh, tarball, unpackedTarball } from './testing/dsh.ts';
import { history } from './testing/ledger.ts';
import { startPi } from './testing/pi.ts';
import { POSIX_ONLY } from './testing/processes.ts';
import { answer, sing, THOUGHT } from './testing/script.ts';

const exec = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8' });
const cutOnce = (request) =>
  request.messages.some(({ role }) => role === 'assistant') ? answer('Resumed.') : shortSong;
const shortSong = { parts: [{ think: THOUGHT + 'Let me go.\n'.repeat(200) }, { say: 'Uncut.' }] };
const PATH_WITHOUT_GO = process.env.PATH.split(delimiter)
  .filter((folder) => !existsSync(join(folder, 'go')) && !existsSync(join(folder, 'go.exe')))
  .join(delimiter);

/** A git repository of the working tree, committed or not. */
function gitUrl() {
  const repository = scratchFolder();
  for (const file of exec(ROOT, 'git', 'ls-files', '-co', '--exclude-standard').trim().split('\n')) {
    if (existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(repository, file));
  }
  exec(repository, 'git', 'init', '-q');
  exec(repository, 'git', 'add', '.');
  exec(repository, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '-qm', 'test');
  return `git+${pathToFileURL(repository)}`;
}

for (const host of HOSTS) {
  test(`on dsh ${host} the tarball needs no Go, and brings the command`, async (t) => {
    const dsh = await startDsh(t, { host, script: cutOnce, env: { PATH: PATH_WITHOUT_GO } });
    assert.equal((await dsh.ask()).stdout, 'Resumed.\n');
    const { stdout } = await dsh.run('plugin', '--profile', 'headless', 'exec', 'dsh-repeat-guard', '--version');
    assert.equal(stdout.trim().split('\n').at(-1), manifest.version);
  });
}

test('an engine that lost its executable bit still runs', POSIX_ONLY, async (t) => {
  const dsh = await startDsh(t, { script: cutOnce });
  const installed = join(dsh.home, 'profiles/headless/node_modules/dsh-repeat-guard-go');
  for (const engine of globSync('plugin/engines/*/dsh-*', { cwd: installed })) {
    // Replaced, not changed: pnpm links the file to its store, which other tests share.
    const bytes = readFileSync(join(installed, engine));
    rmSync(join(installed, engine));
    writeFileSync(join(installed, engine), bytes);
    chmodSync(join(installed, engine), 0o644);
  }
  assert.equal((await dsh.ask()).stdout, 'Resumed.\n');
});

test('a git install says what to do without Go, and with Go builds the engine once', async (t) => {
  const dsh = await startDsh(t, { install: gitUrl(), script: cutOnce, env: { PATH: PATH_WITHOUT_GO } });
  const withoutGo = await dsh.ask();
  assert.equal(withoutGo.stdout, 'Uncut.\n');
  assert.match(guardLines(withoutGo).join('\n'), /^[^\n]*Go is not on PATH.*release tarball[^\n]*$/);

  dsh.env.PATH = process.env.PATH;
  const building = await dsh.ask();
  assert.equal(building.stdout, 'Resumed.\n', building.stderr);
  assert.ok(building.stderr.includes(`cached it in ${join(dsh.home, 'repeat-guard', 'engines')}`), building.stderr);

  dsh.env.PATH = PATH_WITHOUT_GO;
  const cached = await dsh.ask();
  assert.deepEqual([cached.stdout, guardLines(cached).length], ['Resumed.\n', 1]);
});

test('dsh waits 45 seconds for a build, runs unguarded, and is guarded once it is ready', POSIX_ONLY, async (t) => {
  const slowTools = scratchFolder();
  const go = join(exec(ROOT, 'go', 'env', 'GOROOT').trim(), 'bin/go');
  const release = join(slowTools, 'release');
  writeFileSync(
    join(slowTools, 'go'),
    `#!/bin/sh\nuntil [ -e '${release}' ]; do sleep 0.1; done\nexec '${go}' "$@"\n`,
    { mode: 0o755 },
  );
  const script = [
    { parts: [{ wait: async () => writeFileSync(release, '') }, ...sing().parts], pace: 50 },
    answer('Resumed.'),
  ];
  const dsh = await startDsh(t, {
    install: gitUrl(),
    script,
    env: { PATH: `${slowTools}${delimiter}${process.env.PATH}` },
  });
  const run = await dsh.ask();

  assert.equal(run.stdout, 'Resumed.\n');
  assert.match(guardLines(run).join('\n'), /being built.*\n.*not ready yet.*\n.*built the engine.*\n.*cut/);
});

test('an upgrade keeps settings and history, and removing leaves dsh and its sessions working', async (t) => {
  const dsh = await startDsh(t, { script: cutOnce, settings: { foldSummary: 'Mine.' } });
  await dsh.ask();
  const [{ id }] = dsh.logs();

  const next = scratchFolder();
  cpSync(tarball(), join(next, 'old.tgz'));
  exec(next, 'tar', '-xzf', 'old.tgz');
  const packageJson = join(next, 'package/package.json');
  writeFileSync(packageJson, JSON.stringify({ ...JSON.parse(readFileSync(packageJson, 'utf8')), version: '99.0.0' }));
  exec(next, 'tar', '-czf', 'next.tgz', 'package');
  const upgraded = await dsh.run('plugin', '--profile', 'headless', 'add', join(next, 'next.tgz'));
  assert.match(upgraded.stdout, /99\.0\.0/);
  await dsh.ask();
  assert.deepEqual(
    dsh.logs().map(({ notices }) => notices[0].source.summary),
    ['Mine.', 'Mine.'],
  );
  assert.equal(history(dsh).length, 2);

  assert.equal((await dsh.run('plugin', '--profile', 'headless', 'remove', 'dsh-repeat-guard-go')).code, 0);
  assert.equal((await dsh.ask()).stdout, 'Uncut.\n');
  assert.equal((await dsh.ask('Go on.', '--session-id', id)).stdout, 'Resumed.\n');
});

test('pi installs the unpacked tarball with no Go, and after removing it still opens the session', async (t) => {
  const folder = unpackedTarball();
  const pi = await startPi(t, { install: folder, script: cutOnce, env: { PATH: PATH_WITHOUT_GO } });
  assert.equal((await pi.ask()).stdout, 'Resumed.\n');
  const command = [join(folder, 'plugin/dist/cli.js'), 'scan', '--agent', 'pi', '--json'];
  assert.equal(JSON.parse(execFileSync(process.execPath, command, { env: pi.env, encoding: 'utf8' })).sessions, 1);

  assert.equal((await pi.run('remove', folder)).code, 0);
  assert.equal((await pi.askAgain('Go on.')).stdout, 'Resumed.\n');
  assert.equal((await pi.ask()).stdout, 'Uncut.\n');
});

test('pi installs the git repository, says what to do without Go, and with Go builds the engine', async (t) => {
  // pi takes no file URL, so git is told that this name stands for one, and to open nothing but files.
  const name = 'https://git.invalid/test/repeat-guard';
  const env = {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `url.${gitUrl().replace('git+', '')}.insteadOf`,
    GIT_CONFIG_VALUE_0: name,
    GIT_ALLOW_PROTOCOL: 'file',
    npm_config_offline: 'true',
  };
  const pi = await startPi(t, { install: `git:${name}`, script: cutOnce, env });
  pi.env.PATH = PATH_WITHOUT_GO;
  const withoutGo = await pi.ask();
  assert.equal(withoutGo.stdout, 'Uncut.\n');
  assert.match(guardLines(withoutGo).join('\n'), /^[^\n]*Go is not on PATH.*`pi install`.*restart pi[^\n]*$/);

  pi.env.PATH = process.env.PATH;
  const building = await pi.ask();
  assert.equal(building.stdout, 'Resumed.\n', building.stderr);
  assert.ok(building.stderr.includes(`cached it in ${join(pi.home, 'repeat-guard', 'engines')}`), building.stderr);
});
