#!/usr/bin/env node

// plugin/bridge/cli.ts
import { spawnSync } from "node:child_process";

// plugin/bridge/engine/locate.ts
import { execFile } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { constants, existsSync } from "node:fs";
import { access, chmod, copyFile, mkdir, readdir, readFile, rename, rm, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

// plugin/bridge/report.ts
function say(line) {
  process.stderr.write(`[Repeat Guard] ${line.replace(new RegExp("\\p{Cc}+", "gu"), " ")}
`);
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
  static from(error) {
    if (error instanceof _Outage) return error;
    const cause = messageOf(error);
    return new _Outage({ en: `the engine could not start: ${cause}`, zh: `引擎无法启动：${cause}` });
  }
};

// plugin/bridge/engine/locate.ts
var KEEP_OTHER_ENGINES_MS = 30 * 24 * 3600 * 1e3;
function places(entry, dshHome, env = process.env) {
  const configured = env.DSH_HOME?.trim() || "~/.dsh";
  return {
    packageRoot: fileURLToPath(new URL("../..", entry)),
    dshHome: dshHome ?? resolve(configured.replace(/^~(?=$|[\\/])/, homedir)),
    platform: process.platform,
    env
  };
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
  const engines = join(at.dshHome, "repeat-guard", "engines");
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
            en: "this install has no prebuilt engine, and Go is not on PATH. Install the release tarball with `dsh plugin add`, or install Go 1.26 or later and restart dsh",
            zh: "此安装不含预编译的引擎，PATH 中也找不到 Go。请用 `dsh plugin add` 安装发布的压缩包，或安装 Go 1.26 及以上版本后重启 dsh"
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
  const { status, error } = spawnSync(await locateEngine(places(import.meta.url)), process.argv.slice(2), {
    stdio: "inherit"
  });
  if (error) throw error;
  process.exitCode = status ?? 1;
} catch (error) {
  say(Outage.from(error).message);
  process.exitCode = 1;
}
