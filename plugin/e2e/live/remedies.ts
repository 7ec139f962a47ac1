// Whether a provider accepts the request after each remedy. No model fails on demand, so a script does the
// failing, and each request also goes to the provider, which is left at its first token.

import { history } from '../testing/ledger.ts';
import { answer, call, forever, type Reply, runawayWrite, type Script, sing, THOUGHT } from '../testing/script.ts';
import { ask, type Provider, post, type Request, type StreamEvent } from './provider.ts';
import { withSession } from './session.ts';

const LOOP = 'The cache is cleared at noon, and filled again at night. ';
const DONE: Reply = { parts: [{ say: 'Done.' }] };

/** `needsSignature`: the script completes a thought, which only Anthropic or OpenAI themselves could sign. */
const FAULTS: { name: string; script: Script; needsSignature?: boolean }[] = [
  { name: 'loops in reasoning, to the ending', script: [sing()] },
  { name: 'loops in an answer, to the ending', script: () => ({ parts: [{ say: forever(THOUGHT, LOOP) }], pace: 0 }) },
  { name: 'a reply that is only thought', script: [{ parts: [{ think: THOUGHT }] }, DONE] },
  { name: 'thought up to the output limit', script: [{ parts: [{ think: THOUGHT }], atOutputLimit: true }, DONE] },
  { name: 'a loop in arguments', script: [runawayWrite('notes.md'), answer('Done.')], needsSignature: true },
  { name: 'one call over and over, to the ending', script: [call('glob', { pattern: '*.md' })], needsSignature: true },
];
const MAX_REQUESTS = 25;
export const MAX_CHECK_REQUESTS = FAULTS.length * MAX_REQUESTS;

async function untilFirstToken(provider: Provider, request: Request): Promise<void> {
  for await (const { isDelta, finish } of ask(provider, request)) if (isDelta || finish) return;
  throw new Error('the answer was not a stream of tokens');
}

interface Played {
  /** When each accepted request got its first token. */
  accepted: number[];
  remedies: number;
}

/** Plays one turn, reopens its session for another, and throws if anything is refused. */
function play(
  provider: Provider,
  script: Script,
  opening?: (request: Request) => AsyncIterable<StreamEvent>,
): Promise<Played> {
  const accepted: number[] = [];
  let requests = 0;
  let refusal: Error | undefined;
  async function* reply(request: Request, { model }: { model: { url: string } }) {
    const number = ++requests;
    if (opening && number === 1) return yield* opening(request);
    try {
      if (!refusal) await untilFirstToken(provider, request);
    } catch (error) {
      const which = number === 1 ? 'the first request, before any remedy,' : `request ${number}`;
      refusal = new Error(`${which} failed: ${(error as Error).message}`, { cause: number });
    }
    if (refusal) throw refusal;
    accepted.push(performance.now());
    yield* post(model.url, request);
  }

  return withSession(provider, { isGuarded: true, maxRequests: MAX_REQUESTS, script, reply }, async (dsh) => {
    const first = await dsh.ask('Why does the build fail?');
    if (refusal) throw refusal;
    if (requests === 0) throw new Error(`dsh made no request: ${first.stderr}`);
    const remedies = history(dsh).length;
    if (remedies === 0) throw new Error('the guard did not act');
    dsh.model.play([DONE]);
    const next = await dsh.askAgain('Thank you.');
    if (refusal) throw refusal;
    if (next.code !== 0 || next.stdout !== 'Done.\n') throw new Error(`the session did not reopen: ${next.stderr}`);
    return { accepted, remedies };
  });
}

/** Prints a line for each fault, and returns whether all went well. */
export async function checkRemedies(provider: Provider): Promise<boolean> {
  const signs = provider.api === 'anthropic-messages' || provider.api === 'openai-responses';
  let isSound = true;
  for (const { name, script, needsSignature } of FAULTS) {
    if (needsSignature && signs && provider.thinks) {
      console.log(`skipped  ${name}: a script cannot sign this provider's thinking`);
      continue;
    }
    try {
      const { accepted, remedies } = await play(provider, script);
      console.log(`ok       ${name}: ${accepted.length} requests accepted; remedies: ${remedies}; session reopened`);
    } catch (error) {
      const { message, cause } = error as Error;
      console.log(`FAILED   ${name}: ${message}`);
      if (cause === 1) return false;
      isSound = false;
    }
  }
  return isSound;
}

/**
 * Holds the model to a loop, and lets the guard cut it. The server must take one request at a time:
 * then the next reply can come early only if it stopped. Early is by its own pace, so any CPU will do.
 */
export async function checkServerStops(provider: Provider): Promise<void> {
  const times: number[] = [];
  async function* looping(request: Request) {
    // Left to itself, the model loops on some processors and not on others. A schema leaves it no choice.
    const response_format = { type: 'json_schema', json_schema: { name: 'loop', schema: { const: LOOP.repeat(350) } } };
    for await (const event of ask(provider, { ...request, body: { ...request.body, response_format } })) {
      if (event.isDelta) times.push(performance.now());
      yield event;
    }
  }
  const { accepted } = await play(provider, [DONE], looping);
  const [start = 0, cut = 0, resumed = Number.POSITIVE_INFINITY] = [times[0], times.at(-1), accepted[0]];
  const waited = Math.round(((resumed - cut) / (cut - start)) * times.length);
  const left = provider.limit - times.length;
  const report = `a real loop was cut with ${left} tokens to go, and the next reply came in the time of ${waited}`;
  if (!(waited < left / 2)) throw new Error(`the server did not stop: ${report}`);
  console.log(`ok       ${report}; session reopened`);
}
