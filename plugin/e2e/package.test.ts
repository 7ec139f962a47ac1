import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratchFolder, tarball } from './testing/dsh.ts';

const packed = readFileSync(tarball());
const unpacked = scratchFolder();
execFileSync('tar', ['-xzf', '-', '--strip-components=1'], { input: packed, cwd: unpacked });

test('the tarball is at most 20 MB, and holds only what runs, what a git install builds, and the docs', () => {
  assert.ok(packed.length <= 20_000_000, `${packed.length} bytes`);
  const files = globSync('**', { cwd: unpacked }).join('\n').replaceAll('\\', '/');
  assert.match(files, /plugin\/engines\/\w+-\w+\/dsh-repeat-guard/);
  assert.doesNotMatch(files, /_test\.go|testdata|\.tsx?$|e2e|scripts\//m);
});

test('every link and image in the packed READMEs and docs leads to a packed file', () => {
  const pages = globSync(['*.md', 'docs/**/*.md'], { cwd: unpacked });
  assert.ok(pages.includes('README.md') && pages.includes('README.zh.md'));
  const broken = pages.flatMap((page) =>
    [...readFileSync(join(unpacked, page), 'utf8').matchAll(/(?:\]\(|\bsrc=")(?!\w+:)([^)"#\s]+)/g)]
      .filter(([, target]) => !existsSync(join(unpacked, page, '..', decodeURI(target))))
      .map(([, target]) => `${page}: ${target}`),
  );
  assert.deepEqual(broken, []);
});
