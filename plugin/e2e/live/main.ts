// The code of scripts/live.

import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { parseArgs } from 'node:util';
import { ROUTES } from '../testing/routes.ts';
import { ROOT, tarball, toolsFolder } from '../testing/scratch.ts';
import { compare, MAX_TASK_REQUESTS, summary } from './compare.ts';
import { startOllama } from './ollama.ts';
import type { Provider } from './provider.ts';
import { checkRemedies, checkServerStops, MAX_CHECK_REQUESTS } from './remedies.ts';
import { TASKS } from './tasks.ts';

const USAGE = `Plays tasks through a real dsh and a real model, without the guard and with it.

  scripts/live                 on SmolLM2, in an Ollama that it installs
  scripts/live check           only checks that the server stops at a cut and accepts each remedy
  scripts/live tasks           only plays the tasks
  LIVE_API_KEY=... scripts/live --url URL --model ID [--api API]      the same on any provider

  --url URL      the base URL, as dsh takes it; for DeepSeek, https://api.deepseek.com/anthropic with --api deepseek
  --api API      ${ROUTES.join(', ')} (default: openai-completions)
  --model ID     without --url: SmolLM2-135M-Instruct (default), SmolLM2-360M-Instruct or SmolLM2-1.7B-Instruct
  --thinks       the provider's model has a thinking mode (implied by --api deepseek)
  --tiny         send neither tools nor dsh's system prompt, and fix the sampling (implied without --url)
  --limit N      output tokens a request (default: 4000)
  --only A,B     these tasks
  --jobs N       tasks at a time (default: 4)
  --out FOLDER   for the answers; replies that an earlier run left there are not generated again
  --yes          do not ask before spending`;

const text = { type: 'string' } as const;
const flag = { type: 'boolean', default: false } as const;
const OPTIONS = {
  ...{ url: text, api: text, model: text, limit: text, only: text, jobs: text, out: text },
  ...{ thinks: flag, tiny: flag, yes: flag, help: flag },
};

function count(name: string, value: string, most: number): number {
  if (!/^[1-9]\d*$/.test(value) || Number(value) > most) throw new Error(`--${name} takes a number from 1 to ${most}`);
  return Number(value);
}

function readOptions() {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  const { url = '', model = url ? '' : 'SmolLM2-135M-Instruct', only } = values;
  const part = positionals.join(' ');
  if (!['', 'check', 'tasks'].includes(part)) throw new Error('the commands are "check" and "tasks"; see --help');
  const api = ROUTES.find((route) => route === (values.api ?? 'openai-completions'));
  if (!api) throw new Error(`--api takes one of ${ROUTES.join(', ')}`);
  if (url && !(/^https?:\/\/[^@?#]+$/.test(url) && URL.canParse(url))) {
    throw new Error('--url takes an http or https URL with no password or query; the key goes in LIVE_API_KEY');
  }
  if (!model) throw new Error('--url needs --model');
  if (!url && (values.api || values.thinks || !/^SmolLM2-(135M|360M|1\.7B)-Instruct$/.test(model))) {
    throw new Error('--api, --thinks and any model but SmolLM2 need --url; see --help');
  }
  const names = only?.split(',') ?? Object.keys(TASKS);
  if (!names.every((name) => Object.hasOwn(TASKS, name))) throw new Error(`the tasks are ${Object.keys(TASKS)}`);

  const provider: Provider = {
    url: url.replace(/\/+$/, ''),
    key: url ? (process.env.LIVE_API_KEY ?? '').trim() : '',
    model,
    api,
    thinks: values.thinks || api === 'deepseek',
    isTiny: values.tiny || !url,
    limit: count('limit', values.limit ?? '4000', 256_000),
  };
  // Neither dsh nor a command that its model runs may see it.
  delete process.env.LIVE_API_KEY;
  const started = new Date().toISOString().replaceAll(':', '');
  return {
    ...values,
    provider,
    checks: part !== 'tasks',
    tasks: part === 'check' ? [] : Object.entries(TASKS).filter(([name]) => names.includes(name)),
    jobs: part === 'check' ? 1 : count('jobs', values.jobs ?? '4', 16),
    out: resolve(process.env.LIVE_STARTED_IN ?? '', values.out ?? join(toolsFolder(), 'live', started)),
  };
}

async function agreeToSpend({ provider, checks, tasks, yes }: ReturnType<typeof readOptions>): Promise<void> {
  const { url, model, limit, isTiny } = provider;
  const most = 2 * tasks.length * MAX_TASK_REQUESTS;
  const figure = (n: number) => n.toLocaleString('en');
  console.log(`${model} at ${url || 'a local Ollama: no money, one core, and a download of 0.3 GB or more'}.`);
  if (checks) console.log(`Checks: about 50 requests, ${MAX_CHECK_REQUESTS} at most, each left at its first token.`);
  if (tasks.length > 0) {
    console.log(
      `Tasks: ${tasks.length} requests of up to ${figure(limit)} output tokens if the model answers at once.`,
    );
    console.log(`If every task goes wrong, at most ${most} requests and ${figure(most * limit)} output tokens.`);
  }
  if (!isTiny) console.log('Each request has about 6,000 input tokens, and the conversation so far.');
  if (!url || yes) return;
  if (!process.stdin.isTTY) throw new Error('nothing was sent; add --yes to spend that');
  const terminal = createInterface(process.stdin, process.stdout);
  const reply = await terminal.question('Go on? [y/N] ').finally(() => terminal.close());
  if (!/^y(es)?$/i.test(reply.trim())) throw new Error('nothing was sent');
}

async function main(): Promise<boolean> {
  const options = readOptions();
  const { provider, checks, tasks, jobs, out, help } = options;
  if (help) {
    console.log(USAGE);
    return true;
  }
  await agreeToSpend(options);
  const isLocal = !provider.url;
  execFileSync('bash', [join(ROOT, 'scripts/live'), 'install', isLocal ? provider.model : ''], { stdio: 'inherit' });
  if (isLocal) provider.url = await startOllama(provider.model, join(toolsFolder(), 'models', provider.model), jobs);
  tarball();

  if (checks && isLocal && jobs === 1) await checkServerStops(provider);
  if (checks && !(await checkRemedies(provider))) return false;
  if (tasks.length === 0) return true;
  console.log(`\nEach task's end and output tokens, without the guard → with it. The answers go to ${out}`);
  const pairs = await compare(provider, tasks, jobs, out);
  const columns = ['tasks', 'finished', 'changed', 'rescued', 'ended', 'unfinished'];
  console.table(summary(pairs), [...columns, 'tokens, no guard', 'tokens, guard', '%']);
  const failed = pairs.filter(({ bare, guarded }) => bare.end === 'failed' || guarded.end === 'failed').length;
  if (failed > 0) throw new Error(`in ${failed} of the tasks a request failed`);
  return true;
}

// Leaving by `exit` stops Ollama and removes the scratch folders.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(130));
const isSound = await main().catch(({ message }) => console.error(`scripts/live: ${message}`));
process.exit(isSound ? 0 : 1);
