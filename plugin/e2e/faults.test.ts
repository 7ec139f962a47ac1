import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import manifest from '../../manifest.json' with { type: 'json' };
import { prose } from '../bridge/testing/host.ts';
import { onEachAgent } from './testing/agents.ts';
import { guardLines, HOSTS, type Running, scratchFolder, startDsh, until } from './testing/dsh.ts';
import { enginesOf, isRunning, POSIX_ONLY } from './testing/processes.ts';
import { answer, bash, sing, THOUGHT } from './testing/script.ts';

const LONG_THOUGHT = prose(4000);
const REGISTER = `read -r line; echo '{"jsonrpc":"2.0","id":1,"result":{"protocol":"${manifest.protocol}","hooks":["llm/stream","tools/pre-execute","tools/post-execute"]}}'`;

/** A turn whose reasoning is interrupted half-way by `midway`. */
const turn = (midway = async () => {}) => [
  {
    parts: [
      { think: LONG_THOUGHT.slice(0, 2000) },
      { wait: midway },
      { think: LONG_THOUGHT.slice(2000) },
      ...bash('echo 1').parts,
    ],
  },
  answer('Done.'),
];

function assertUnharmed(agent, run, warning) {
  assert.deepEqual([run.code, run.stdout], [0, 'Done.\n'], run.stderr);
  assert.equal(guardLines(run).length, 1, run.stderr);
  assert.match(guardLines(run)[0], warning);
  assert.equal(agent.model.requests[1].messages.at(-2).reasoning, LONG_THOUGHT);
  // Headless dsh echoes each delta, which shows that each came once and in order.
  if (agent.logs) assert.ok(run.stderr.replace(/\[Repeat Guard\].*\n/, '').includes(LONG_THOUGHT));
}

function engineScript(body, mode = 0o755) {
  const path = join(scratchFolder(), 'engine');
  writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode });
  return path;
}

const BAD_ENGINES = {
  'is missing': [() => join(scratchFolder(), 'absent'), /could not start.*ENOENT/],
  'is not executable': [() => engineScript('', 0o644), /could not start.*EACCES/],
  'prints garbage': [() => engineScript('exec yes garbage'), /not JSON-RPC/],
  'prints garbage after the handshake': [() => engineScript(`${REGISTER}; read -r line; exec yes 42`), /not JSON-RPC/],
  'is of the wrong version': [
    () => engineScript(`${REGISTER.replace(manifest.protocol, '70.0.0')}; exec cat >/dev/null`),
    /mismatch.*70\.0\.0/,
  ],
  'never shakes hands': [() => engineScript('exec sleep 100'), /not ready yet/],
  'freezes after every handshake': [() => engineScript(`${REGISTER}; exec sleep 100`), /slow or frozen/],
};

onEachAgent((start) => {
  for (const [fault, [engine, warning]] of Object.entries(BAD_ENGINES)) {
    test(`an engine that ${fault} leaves the turn whole, and is reported once`, POSIX_ONLY, async (t) => {
      const agent = await start(t, { script: turn(), env: { REPEAT_GUARD_ENGINE: engine() } });
      assertUnharmed(agent, await agent.ask(), warning);
    });
  }

  test('an engine that crashes at every start is started again and again, and reported once', POSIX_ONLY, async (t) => {
    const starts = join(scratchFolder(), 'starts');
    const env = { REPEAT_GUARD_ENGINE: engineScript(`printf . >> '${starts}'; echo 'panic: boom' >&2; exit 2`) };
    const script = turn(() => until('the engine has started four times', () => readFileSync(starts).length >= 4));
    const agent = await start(t, { script, env });
    assertUnharmed(agent, await agent.ask(), /stopped \(exit code 2: panic: boom\)/);
  });

  /** Runs one headless turn whose script can reach the engine's process. */
  async function withEngine(t, script, options = {}) {
    let running: Running;
    const engine = () => until('an engine runs', () => enginesOf(running.child.pid)[0]);
    const agent = await start(t, { script: script(engine), ...options });
    running = agent.begin();
    const code = await running.exited;
    return { agent, run: { ...running, code } };
  }

  for (const [signal, warning] of [
    ['SIGKILL', /stopped \(SIGKILL\)/],
    ['SIGSTOP', /slow or frozen/],
  ]) {
    test(`${signal} to the engine mid-stream leaves the turn whole, and no engine behind`, POSIX_ONLY, async (t) => {
      let pid = 0;
      const { agent, run } = await withEngine(t, (engine) =>
        turn(async () => {
          pid = await engine();
          process.kill(pid, signal);
        }),
      );
      assertUnharmed(agent, run, warning);
      await until('the engine is gone', () => !isRunning(pid));
    });

    test(`after ${signal}, a new engine cuts the stream that was already under way`, POSIX_ONLY, async (t) => {
      const { agent, run } = await withEngine(t, (engine) => [
        {
          parts: [{ think: THOUGHT }, { wait: async () => process.kill(await engine(), signal) }, ...sing('').parts],
          pace: 20,
        },
        answer('Done.'),
      ]);
      assert.equal(run.stdout, 'Done.\n');
      assert.equal(agent.model.requests[1].messages.at(-2).reasoning, THOUGHT);
    });
  }

  test('killing the engine before every step refills no budget', POSIX_ONLY, async (t) => {
    const script = (engine) => [
      { parts: [{ wait: async () => process.kill(await engine(), 'SIGKILL') }, ...sing().parts], pace: 20 },
    ];
    const { agent, run } = await withEngine(t, script, { settings: { maxResumes: 2, compactBeforeGivingUp: false } });
    assert.match(run.stdout, /^\[Repeat Guard\]/);
    assert.equal(agent.model.requests.length, 3);
  });

  test('with a home in which nothing can be stored, guarding goes on', async (t) => {
    const agent = await start(t, { script: [sing(), answer('Done.')] });
    writeFileSync(join(agent.home, 'repeat-guard'), 'not a folder');
    const run = await agent.ask();
    assert.deepEqual([run.stdout, agent.model.requests.length], ['Done.\n', 2]);
    assert.match(guardLines(run).join('\n'), /ledger\.json/);
  });
});

for (const host of HOSTS) {
  describe(`dsh ${host} leaves no engine behind`, POSIX_ONLY, () => {
    for (const signal of ['SIGKILL', 'SIGTERM']) {
      test(`when it gets ${signal}`, async (t) => {
        const web = await (await startDsh(t, { host, profile: 'web', script: [] })).web();
        const pid = await until('an engine runs', () => enginesOf(web.child.pid)[0]);
        web.child.kill(signal);
        await web.exited;
        await until('the engine is gone', () => !isRunning(pid));
        assert.deepEqual(guardLines(web), []);
      });
    }

    test('when it reloads or disables the plugin', async (t) => {
      const dsh = await startDsh(t, { host, profile: 'web', script: [] });
      const web = await dsh.web();
      const engines = () => enginesOf(web.child.pid);
      // Written until it takes effect: dsh starts watching the file some time after it prints its URL.
      const patchUntil = (row, what, probe) => {
        let written = 0;
        return until(what, () => {
          if (Date.now() - written < 3000) return probe();
          written = Date.now();
          writeFileSync(
            join(dsh.home, 'profiles/web/cordis.patch.yml'),
            JSON.stringify([{ id: 'dsh-repeat-guard-go', ...row }]),
          );
        });
      };
      const first = await until('an engine runs', () => engines()[0]);

      await patchUntil(
        { config: { reloaded: true } },
        'one new engine runs',
        () => engines().length === 1 && engines()[0] !== first,
      );
      await patchUntil({ disabled: true }, 'no engine runs', () => engines().length === 0);
      assert.deepEqual([web.child.exitCode, guardLines(web)], [null, []]);
    });
  });
}
