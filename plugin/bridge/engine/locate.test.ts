import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { scratchFolder } from '../../e2e/testing/dsh.ts';
import { locateEngine } from './locate.ts';

function windowsInstall() {
  const at = { packageRoot: scratchFolder(), agent: 'dsh', home: scratchFolder(), platform: 'win32', env: {} };
  const prebuilt = join(at.packageRoot, 'plugin/engines', `win32-${process.arch}`, 'dsh-repeat-guard.exe');
  mkdirSync(dirname(prebuilt), { recursive: true });
  writeFileSync(prebuilt, 'first release', { mode: 0o755 });
  return { at, prebuilt };
}

test('on Windows each release runs from its own copy, so an upgrade replaces no running file', async () => {
  const { at, prebuilt } = windowsInstall();
  const [first, twin] = await Promise.all([locateEngine(at), locateEngine(at)]);
  writeFileSync(prebuilt, 'second release');
  const second = await locateEngine(at);

  assert.equal(twin, first);
  assert.ok(first.startsWith(at.home));
  assert.deepEqual([readFileSync(first, 'utf8'), readFileSync(second, 'utf8')], ['first release', 'second release']);
});

test("with a home that cannot be written, the package's own file runs", async () => {
  const { at, prebuilt } = windowsInstall();
  writeFileSync(join(at.home, 'repeat-guard'), 'not a folder');
  assert.equal(await locateEngine(at), prebuilt);
});
