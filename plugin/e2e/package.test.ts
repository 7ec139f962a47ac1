import assert from 'node:assert/strict';
import { existsSync, globSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { tarball, unpackedTarball } from './testing/dsh.ts';

const unpacked = unpackedTarball();

test('the tarball is at most 26 MB, and holds only what runs, what a git install builds, and the docs', () => {
  const { size } = statSync(tarball());
  assert.ok(size <= 26_000_000, `${size} bytes`);
  const files = globSync('**', { cwd: unpacked }).join('\n').replaceAll('\\', '/');
  assert.match(files, /plugin\/engines\/\w+-\w+\/dsh-repeat-guard/);
  assert.match(files, /^plugin\/dist\/pi\.js$/m);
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
