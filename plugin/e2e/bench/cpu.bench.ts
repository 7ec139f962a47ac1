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
  const figures = /^probe (.+)$/m.exec(run.stderr);
  if (!figures || guardLines(run).length > 0) throw new Error(run.stderr);
  return JSON.parse(figures[1]);
}

const without = await microsecondsPerChunk(true);
const guarded = await microsecondsPerChunk(false);
for (const [stream, whole] of Object.entries(guarded)) {
  const bare = without[stream];
  console.log(
    `${stream} characters: adds ${(whole - bare).toFixed(2)} µs a chunk (${whole.toFixed(2)} with, ${bare.toFixed(2)} without)`,
  );
}
