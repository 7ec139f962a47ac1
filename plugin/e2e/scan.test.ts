import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { onEachAgent, onEachHost } from './testing/agents.ts';
import { HOSTS, OLDEST_HOST, startDsh, tarball } from './testing/dsh.ts';
import { history } from './testing/ledger.ts';
import type { Agent } from './testing/scratch.ts';
import { answer, bash, call, type ModelRequest, type Reply, sing, THOUGHT, THOUGHT_ZH } from './testing/script.ts';

interface Finding {
  turn: number;
  step: number;
  kind: string;
  rule: string;
  action: string;
  outcome?: string;
}

/** Each test installs for itself: in a copied profile, pnpm checks the lockfile and says so on stdout. */
const start: typeof startDsh = (t, options) => startDsh(t, { ...options, install: tarball() });

const isPi = (agent: Agent): boolean => !('web' in agent);

async function scan(agent: Agent, ...args: string[]): Promise<string> {
  const run = await (isPi(agent)
    ? agent.ask(`/repeat-guard scan --lang=en ${args.join(' ')}`)
    : agent.run('plugin', '--profile', 'headless', 'exec', 'dsh-repeat-guard', 'scan', '--lang=en', ...args));
  assert.equal(run.code, 0, run.stderr);
  return run.stdout;
}

async function report(agent: Agent, ...args: string[]) {
  const result = JSON.parse(await scan(agent, '--json', ...args));
  assert.deepEqual(result.problems, []);
  const found = result.findings.map(({ turn, step, kind, action, outcome = '' }: Finding) =>
    `${turn}.${step} ${kind} ${action} ${outcome}`.trim(),
  );
  return { ...result, found };
}

/** Returns the live guard's history, having checked that scan reads the same from the log. */
async function agreedHistory(agent: Agent): Promise<string[]> {
  const { findings, guard } = await report(agent);
  const scanned = findings
    .filter(({ outcome }: Finding) => outcome)
    .map(({ action, rule, outcome }: Finding) => `${action} ${rule} ${outcome}`);
  const live = history(agent);
  assert.deepEqual(scanned.toSorted(), live.toSorted());
  const count = (word: string) => live.filter((line) => line.split(' ').includes(word)).length;
  assert.deepEqual(
    [guard.cuts, guard.notes, guard.refusals, guard.continuations, guard.gaveUp],
    ['cut', 'note', 'refusal', 'continuation', 'gave-up'].map(count),
  );
  return live;
}

const PASSAGE =
  'The cache might be stale, which would explain why the second request still returns the old value. ' +
  'But the header says that it was rebuilt a moment ago, so that cannot be the reason after all.\n\n';
const SONG = '马上动手。\n\n好。\n\n做。\n\n'.repeat(50);
const songThen = ({ parts }: Reply): Reply => ({ parts: [{ think: THOUGHT_ZH + SONG }, ...parts] });
const thoughtOnly: Reply = { parts: [{ think: THOUGHT }] };
// A new description each time keeps dsh's own reminder out of it.
const again = (times: number, command: string) => Array.from({ length: times }, (_, i) => bash(command, `Try ${i}`));

for (const host of HOSTS) {
  describe(`scan of what dsh ${host} logged`, () => {
    test('shows what the guard would have done in an unguarded session', async (t) => {
      const dropped: Reply = { parts: [{ think: THOUGHT_ZH + SONG }, { drop: true }], pace: 2 };
      const script = [songThen(bash('ls')), dropped, ...again(2, 'ls'), ...again(2, 'ls gone'), thoughtOnly];
      const dsh = await start(t, { host, script, env: { REPEAT_GUARD_MODE: 'off' } });
      assert.match(await scan(dsh), /No dsh session logs were found in .*主目录.sessions/);
      await dsh.ask();

      const result = await report(dsh);
      assert.deepEqual(result.found, [
        '1.1 singing cut',
        '1.2 singing cut',
        '1.3 repeat note',
        '1.5 futile-retry note',
        '1.6 unfinished continuation',
      ]);
      const [log] = dsh.logs();
      const logged = ['user/message', 'assistant/message', 'tool/result'].flatMap((type) => log.of(type));
      assert.deepEqual(
        [result.sessions, result.messages, result.userMessages, result.toolMessages, result.toolFailures],
        [1, logged.length, 1, 5, 2],
      );
      assert.ok(result.findings[0].loopChars > 0.9 * SONG.length && result.findings[0].loopChars <= SONG.length);
      assert.ok(result.findings[1].loopMs > 0);
      assert.equal(result.findings[0].model, dsh.model.requests[0].body.model);
      assert.equal(result.suggestedPhrases[0].phrase, '马上动手。');

      assert.match(await scan(dsh, '--html', './report.html'), /turn 1, step 1: singing; the guard would cut it/);
      assert.match(readFileSync(join(dsh.workspace, 'report.html'), 'utf8'), /<blockquote>[^<]*马上动手。/);
      assert.equal((await report(dsh, '--set', 'toolRepeat=false')).findings.length, 4);
    });

    test("counts a subagent's session, but not the history that it inherited", async (t) => {
      const foreground = host === OLDEST_HOST && { run_in_background: false };
      const fork = call('subagent_fork', { description: 'Check', prompt: 'Child task.', ...foreground });
      const parent = [songThen(answer('First turn.')), fork];
      const child = again(2, 'ls gone');
      const script = ({ messages }: ModelRequest) => {
        const isChild = messages.some(({ role, text }) => role === 'user' && text.startsWith('Child task.'));
        return (isChild ? child : parent).shift() ?? answer('Done.');
      };
      // A fork inherits only finished turns, so a second message is queued.
      const name = new URL('testing/meddler.mjs', import.meta.url).href;
      const patch = () => [{ insert: [{ id: 'meddler', name, config: { action: 'queue', at: 'block-end' } }] }];
      const dsh = await start(t, { host, script, patch, env: { REPEAT_GUARD_MODE: 'off' } });
      await dsh.ask();
      assert.match(JSON.stringify(dsh.logs()[1].of('assistant/message')), /First turn/);

      const result = await report(dsh);
      assert.deepEqual([result.sessions, result.subagentSessions, result.steps], [2, 1, dsh.model.requests.length]);
      assert.deepEqual(result.findings.map(({ kind }: Finding) => kind).sort(), ['futile-retry', 'singing']);
    });
  });
}

onEachHost((startAgent, host) => {
  const install = host === 'pi' ? undefined : tarball();

  test('agrees with the live guard on what it did, and what came of it', async (t) => {
    const script = [
      ...Array(4).fill(sing()),
      ...again(3, 'ls -a'),
      bash('touch a'),
      { ...thoughtOnly, atOutputLimit: true },
      bash('touch b'),
      call('write', { file_path: 'notes.md', content: PASSAGE.repeat(200) }),
      bash('touch c'),
      answer('The parser is at fault. Let me open it:'),
      answer('…'),
    ];
    const agent = await startAgent(t, { install, script });
    await agent.ask();

    assert.deepEqual(await agreedHistory(agent), [
      ...Array(3).fill('cut phrase looped-again'),
      'cut phrase recovered',
      'note repeat recovered',
      'continuation output-limit recovered',
      'cut cycle recovered',
      'continuation announced not-needed',
    ]);
  });

  test('agrees with the live guard on where it gave up', async (t) => {
    const agent = await startAgent(t, {
      install,
      script: [],
      settings: { maxResumes: 1, refuseAfter: 3, maxSteps: 12 },
    });
    const busy = (_: ModelRequest, index: number) => bash(`touch ${index}.txt`);
    for (const script of [[sing()], again(12, 'ls'), [thoughtOnly], busy]) {
      agent.model.play(script);
      assert.match((await agent.ask()).stdout, /\[Repeat Guard\]/);
    }

    assert.deepEqual(
      (await agreedHistory(agent)).filter((line) => line.endsWith('gave-up')),
      ['cut phrase gave-up', 'limit repeat gave-up', 'limit unfinished gave-up', 'limit max-steps gave-up'],
    );
  });
});

onEachAgent((startAgent, host) => {
  const install = host === 'pi' ? undefined : tarball();

  test('takes the id of a session, and passes a question that was not needed', async (t) => {
    const stall = answer('The parser is at fault. Let me open it:');
    const agent = await startAgent(t, { install, script: [sing(), answer('Done.')] });
    await agent.ask();
    agent.model.play([stall, stall]);
    await agent.ask();

    const { findings } = await report(agent);
    const { session } = findings.find(({ outcome }: Finding) => outcome === 'not-needed');
    for (const settings of [[], ['--set', 'continueAnnounced=false']]) {
      const { found } = await report(agent, session, '--fail-on', 'any', ...settings);
      assert.deepEqual(found, ['1.1 announced continuation not-needed']);
    }
  });
});
