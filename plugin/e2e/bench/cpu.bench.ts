// The CPU that the plugin adds inside a real dsh's process, per chunk.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { prose } from '../../bridge/testing/host.ts';
import { guardLines, scratchFolder, startDsh } from '../testing/dsh.ts';
import { answer } from '../testing/script.ts';

const textFile = join(scratchFolder(), 'prose.txt');
writeFileSync(textFile, prose(1_000_000));
const probe = { id: 'probe', name: new URL('cpu-probe.mjs', import.meta.url).href, config: { textFile } };

async function microsecondsPerChunk(disabled) {
  const cleanUps = [];
  const patch = () => [{ insert: [probe] }, { id: 'dsh-repeat-guard-go', disabled }];
  const dsh = await startDsh(
    { after: (cleanUp) => cleanUps.push(cleanUp) },
    { useRecipe: false, script: [answer('Done.')], patch },
  );
  const run = await dsh.ask();
  await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
  const figures = /^probe (\S+) (\S+)$/m.exec(run.stderr);
  if (!figures || guardLines(run).length > 0) throw new Error(run.stderr);
  return figures.slice(1).map(Number);
}

const without = await microsecondsPerChunk(true);
const guarded = await microsecondsPerChunk(false);
for (const [n, length] of ['10,000', '1,000,000'].entries()) {
  const [bare, whole] = [without[n], guarded[n]];
  console.log(
    `${length} characters: adds ${(whole - bare).toFixed(2)} µs a chunk (${whole.toFixed(2)} with, ${bare.toFixed(2)} without)`,
  );
}
