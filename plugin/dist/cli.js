#!/usr/bin/env node

// plugin/bridge/cli.ts
import { spawnSync } from "node:child_process";
import { parseArgs } from "node:util";

// plugin/bridge/engine/locate.ts
import { execFile } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { constants, existsSync } from "node:fs";
import { access, chmod, copyFile, mkdir, readdir, readFile, rename, rm, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

// plugin/bridge/report.ts
var write = (line) => process.stderr.write(`${line}
`);
function say(line) {
  write(`[Repeat Guard] ${line.replace(new RegExp("\\p{Cc}+", "gu"), " ")}`);
}
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

// plugin/bridge/engine/outage.ts
var Outage = class _Outage extends Error {
  reason;
  constructor(reason) {
    super(reason.en);
    this.reason = reason;
  }
  static from(error, platform = process.platform) {
    if (error instanceof _Outage) return error;
    const cause = messageOf(error);
    if (platform === "win32" && /^spawn.* UNKNOWN$/.test(cause)) {
      return new _Outage({
        en: "Windows did not let the engine start (spawn UNKNOWN). It is unsigned, so Smart App Control or an application control policy may have blocked it; see Windows Security → App & browser control",
        zh: "Windows 阻止了引擎启动（spawn UNKNOWN）。引擎没有数字签名，可能被“智能应用控制”或应用程序控制策略拦截，请查看“Windows 安全中心 → 应用和浏览器控制”"
      });
    }
    return new _Outage({ en: `the engine could not start: ${cause}`, zh: `引擎无法启动：${cause}` });
  }
};

// plugin/bridge/engine/locate.ts
var KEEP_OTHER_ENGINES_MS = 30 * 24 * 3600 * 1e3;
var AGENTS = {
  dsh: { homeVariable: "DSH_HOME", defaultHome: "~/.dsh", install: "dsh plugin add" },
  pi: { homeVariable: "PI_CODING_AGENT_DIR", defaultHome: "~/.pi/agent", install: "pi install" }
};
function places(entry, agent, knownHome, env = process.env) {
  const { homeVariable, defaultHome } = AGENTS[agent];
  const home = knownHome ?? resolve((env[homeVariable]?.trim() || defaultHome).replace(/^~(?=$|[\\/])/, homedir));
  const packageRoot = fileURLToPath(new URL("../..", entry));
  return { agent, packageRoot, home, platform: process.platform, env: { ...env, [homeVariable]: home } };
}
async function locateEngine(at, signal) {
  if (at.env.REPEAT_GUARD_ENGINE) return resolve(at.env.REPEAT_GUARD_ENGINE);
  const prebuilt = join(at.packageRoot, "plugin", "engines", `${at.platform}-${process.arch}`, engineName(at));
  if (!existsSync(prebuilt)) return cached(at, await sourceFiles(at.packageRoot), (path) => build(at, path, signal));
  if (at.platform !== "win32" && await succeeds(access(prebuilt, constants.X_OK))) return prebuilt;
  const copy = (path) => copyFile(prebuilt, path).then(() => chmod(path, 493));
  return cached(at, [prebuilt], copy).catch(async () => {
    await succeeds(chmod(prebuilt, 493));
    return prebuilt;
  });
}
function engineName({ platform }) {
  return platform === "win32" ? "dsh-repeat-guard.exe" : "dsh-repeat-guard";
}
function succeeds(work) {
  return work.then(
    () => true,
    () => false
  );
}
async function sourceFiles(root) {
  const files = ["manifest.json", "go.mod", "go.sum", "main.go"].map((name) => join(root, name));
  for (const folder of ["configform", "hooks", "plugin"]) {
    for (const entry of await readdir(join(root, folder), { recursive: true, withFileTypes: true })) {
      if (entry.isFile()) files.push(join(entry.parentPath, entry.name));
    }
  }
  return files.sort();
}
async function cached(at, inputs, make) {
  const digest = createHash("sha256").update(`${at.platform}-${process.arch}`);
  for (const input of inputs) digest.update(await readFile(input));
  const engines = join(at.home, "repeat-guard", "engines");
  const engine = join(engines, digest.digest("hex").slice(0, 16), engineName(at));
  if (existsSync(engine)) return engine;
  await succeeds(removeOld(engines));
  await mkdir(dirname(engine), { recursive: true, mode: 448 });
  const draft = `${engine}.${randomUUID()}`;
  try {
    await make(draft);
    await rename(draft, engine);
  } catch (error) {
    await rm(draft, { force: true });
    if (!existsSync(engine)) throw error;
  }
  return engine;
}
async function removeOld(engines) {
  for (const name of await readdir(engines)) {
    const folder = join(engines, name);
    if (Date.now() - (await stat(folder)).mtimeMs > KEEP_OTHER_ENGINES_MS) await rm(folder, { recursive: true });
  }
}
function build(at, output, signal) {
  const env = { ...at.env, CGO_ENABLED: "0", GOWORK: "off", GOOS: "", GOARCH: "" };
  const { install } = AGENTS[at.agent];
  const flags = ["build", "-mod=readonly", "-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-o", output, "."];
  return new Promise((built, failed) => {
    const go = execFile("go", flags, { cwd: at.packageRoot, env, signal, windowsHide: true }, (error, _out, stderr) => {
      if (!error) {
        say(`built the engine, and cached it in ${dirname(output)}`);
        return built();
      }
      if (error.code === "ENOENT") {
        return failed(
          new Outage({
            en: `this install has no prebuilt engine, and Go is not on PATH. Install the release tarball with \`${install}\`, or install Go 1.26 or later and restart ${at.agent}`,
            zh: `此安装不含预编译的引擎，PATH 中也找不到 Go。请用 \`${install}\` 安装发布的压缩包，或安装 Go 1.26 及以上版本后重启 ${at.agent}`
          })
        );
      }
      const cause = (stderr.trim() || messageOf(error)).slice(-400);
      failed(new Outage({ en: `building the engine failed: ${cause}`, zh: `引擎编译失败：${cause}` }));
    });
    go.once("spawn", () => say("this install has no prebuilt engine, so it is being built once with Go"));
  });
}

// plugin/bridge/cli.ts
try {
  const { agent } = parseArgs({ options: { agent: { type: "string" } }, strict: false }).values;
  const engine = await locateEngine(places(import.meta.url, String(agent).toLowerCase() === "pi" ? "pi" : "dsh"));
  const { status, error } = spawnSync(engine, process.argv.slice(2), { stdio: "inherit" });
  if (error) throw error;
  process.exitCode = status ?? 1;
} catch (error) {
  say(Outage.from(error).message);
  process.exitCode = 1;
}
