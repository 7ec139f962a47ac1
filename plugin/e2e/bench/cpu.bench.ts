// The CPU that the plugin adds inside the process of a real dsh and a real pi, per chunk.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { prose } from '../../bridge/testing/host.ts';
import { startDsh } from '../testing/dsh.ts';
import { startPi, unpackedOnce } from '../testing/pi.ts';
import { guardLines, scratchFolder } from '../testing/scratch.ts';
import { answer } from '../testing/script.ts';

const env = { PROBE_TEXT: join(scratchFolder(), 'prose.txt') };
writeFileSync(env.PROBE_TEXT, prose(1_000_000));
const options = { useRecipe: false, script: [answer('Done.')], env };

const PROBES = {
  async dsh(t, guarded) {
    const probe = { id: 'probe', name: new URL('dsh-probe.mjs', import.meta.url).href };
    const patch = () => [{ insert: [probe] }, { id: 'dsh-repeat-guard-go', disabled: !guarded }];
    return (await startDsh(t, { ...options, patch })).ask();
  },
  async pi(t, guarded) {
    const pi = await startPi(t, { ...options, install: false });
    if (guarded) pi.env.PROBE_GUARD = join(unpackedOnce(), 'plugin/dist/pi.js');
    return pi.ask('Go.', '-e', fileURLToPath(new URL('pi-probe.ts', import.meta.url)));
  },
};

async function microsecondsPerChunk(probe, guarded) {
  const cleanUps = [];
  const run = await probe({ after: (cleanUp) => cleanUps.push(cleanUp) }, guarded);
  for (const cleanUp of cleanUps) await cleanUp();
  const figures = /^probe (.+)$/m.exec(run.stderr);
  // The probe streams far faster than a model, and so may use up the turn's wait. The engine is still sent every chunk.
  const [lag, ...others] = guardLines(run);
  if (!figures || others.length > 0 || (lag && !lag.includes('is slow'))) throw new Error(run.stderr);
  if (lag) console.log('The bridge stopped waiting for the engine part of the way:');
  return JSON.parse(figures[1]);
}

for (const [agent, probe] of Object.entries(PROBES)) {
  const without = await microsecondsPerChunk(probe, false);
  for (const [stream, whole] of Object.entries(await microsecondsPerChunk(probe, true))) {
    const bare = without[stream];
    console.log(
      `${agent}, ${stream} characters: adds ${(whole - bare).toFixed(2)} µs a chunk (${whole.toFixed(2)} with, ${bare.toFixed(2)} without)`,
    );
  }
}
