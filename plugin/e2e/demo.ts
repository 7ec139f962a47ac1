// Plays a singing model to a real dsh with the packed plugin, and shows what happens. Run it with scripts/demo.

import { guardLines, type Host, startDsh } from './testing/dsh.ts';
import { answer, bash, sing } from './testing/script.ts';

const host = process.argv[2] as Host;
const cleanUps: (() => unknown)[] = [];
const show = (title: string, text = ''): void => console.log(`\n== ${title}\n${text.trim().replace(/^/gm, '   ')}`);

console.log(`Installing the packed plugin into a scratch dsh ${host}`);
const dsh = await startDsh(
  { after: (cleanUp) => cleanUps.push(cleanUp) },
  {
    host,
    useRecipe: false,
    script: [{ ...sing(), pace: 30 }, bash('echo the marker is 42'), answer('The marker is 42.')],
  },
);
const run = await dsh.ask('What does the marker say?');
const [sung, resumed, last] = dsh.model.requests;
const aborted = await sung?.aborted;
await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
if (!aborted || !resumed || !last) throw new Error(`the model was not cut and resumed:\n${run.stderr}`);

const [kept, steer] = resumed.messages.slice(-2);
show('The model thinks', kept?.reasoning);
show('Then it sings, and would go on for 100,000 characters', 'Let me go.\nLet me run.\nLet me go.\n…');
show(`The cut: dsh hung up after ${sung?.sentCharacters} characters`, guardLines(run).join('\n'));
show('The resume: the next request holds the thought, no song, and this', steer?.text);
show('The same turn calls its tool', last.messages.at(-1)?.text);
show(`And finishes, with exit code ${run.code}`, run.stdout);
process.exitCode = run.code ?? 1;
