window.__ModuleLoader__.load({ id: "dsh-repeat-guard-go", factory(require) { const module = { exports: {} };
"use strict";
var __create = Object.create;
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __getProtoOf = Object.getPrototypeOf;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __export = (target, all) => {
  for (var name in all)
    __defProp(target, name, { get: all[name], enumerable: true });
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toESM = (mod, isNodeMode, target) => (target = mod != null ? __create(__getProtoOf(mod)) : {}, __copyProps(
  // If the importer is in node compatibility mode or this is not an ESM
  // file that has been converted to a CommonJS file using a Babel-
  // compatible transform (i.e. "__esModule" has not been set), then set
  // "default" to the CommonJS "module.exports" for node compatibility.
  isNodeMode || !mod || !mod.__esModule ? __defProp(target, "default", { value: mod, enumerable: true }) : target,
  mod
));
var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

// configform/page/index.tsx
var index_exports = {};
__export(index_exports, {
  apply: () => apply,
  inject: () => inject
});
module.exports = __toCommonJS(index_exports);
var React14 = __toESM(require("react"), 1);

// configform/page/connection.ts
var routes = [
  ["/api", "repeat-guard/call"],
  ["/repeat-guard", "call"]
];
var patienceMs = 1e4;
function connect(rpc) {
  async function send(route, method, params) {
    const reply = await rpc.call(...route, { method, params }, AbortSignal.timeout(patienceMs));
    if (!reply.ok) throw new Error(reply.error.message);
    return reply.value;
  }
  async function findRoute() {
    let firstFailure;
    for (const route of routes) {
      try {
        await send(route, "status", {});
        return route;
      } catch (failure) {
        firstFailure ??= failure;
      }
    }
    found = void 0;
    throw firstFailure;
  }
  let found;
  return (async (method, params) => {
    found ??= findRoute();
    return send(await found, method, params);
  });
}
function failureText(failure) {
  const message = failure instanceof Error ? failure.message : String(failure);
  return { en: `The request failed: ${message}`, zh: `请求失败：${message}` };
}

// configform/page/context.ts
var React = __toESM(require("react"), 1);
var Page = React.createContext(void 0);
function usePage() {
  const page = React.useContext(Page);
  if (!page) throw new Error("usePage needs a Page provider");
  return page;
}
var pollMs = 1500;
function usePoll(load, live = true) {
  React.useEffect(() => {
    let timer;
    let ended = false;
    async function poll(first) {
      if (first || !document.hidden) await load();
      if (live && !ended) timer = window.setTimeout(() => poll(false), pollMs);
    }
    poll(true);
    return () => {
      ended = true;
      window.clearTimeout(timer);
    };
  }, [load, live]);
}
function useAction(refresh) {
  const [problem, setProblem] = React.useState();
  async function run(request) {
    setProblem(await request.then((result) => result.problem, failureText));
    refresh();
  }
  return [problem, run];
}
function formatTime(time, language) {
  return new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
}

// configform/page/draft.ts
var untouched = { edits: {}, base: {}, typing: {}, errors: {}, conflicts: [], problem: void 0 };
var same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
function without(record, ...keys) {
  return Object.fromEntries(Object.entries(record).filter(([key]) => !keys.includes(key)));
}
function unsavedValues({ saved, edits, typing }) {
  const values = { ...edits };
  for (const [key, text] of Object.entries(typing)) {
    const list = edits[key] ?? saved?.values[key];
    if (text.trim() && Array.isArray(list)) values[key] = [...list, text];
  }
  return values;
}
var Draft = class {
  #ask;
  #state = { ...untouched, phase: "editing" };
  #listeners = /* @__PURE__ */ new Set();
  #loads = 0;
  constructor(ask) {
    this.#ask = ask;
  }
  subscribe = (listener) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };
  snapshot = () => this.#state;
  /** Follows changes made elsewhere, in the settings that are not being edited. */
  async load() {
    const load = ++this.#loads;
    const saved = await this.#ask("values", {});
    if (load === this.#loads && !same(saved, this.#state.saved)) this.#update({ saved });
  }
  edit(key, value) {
    const { saved, edits, base, errors, conflicts } = this.#state;
    const stored = saved?.values[key] ?? value;
    const settled = same(value, stored);
    this.#update({
      edits: settled ? without(edits, key) : { ...edits, [key]: value },
      base: settled ? without(base, key) : { [key]: stored, ...base },
      conflicts: conflicts.filter((other) => !settled || other !== key),
      errors: without(errors, key),
      phase: "editing"
    });
  }
  type(key, text) {
    const { typing, errors } = this.#state;
    this.#update({ typing: { ...typing, [key]: text }, errors: without(errors, key), phase: "editing" });
  }
  /** Adds entries to a list and lets the engine merge duplicates. Resolves to whether there were any. */
  async add(key, list, entries) {
    const longer = [.../* @__PURE__ */ new Set([...list, ...entries])];
    this.type(key, "");
    this.edit(key, longer);
    const checked = await this.#ask("validate", { values: { [key]: longer } }).catch(() => void 0);
    const tidied = checked?.values[key];
    if (checked && Array.isArray(tidied) && this.#state.edits[key] === longer) {
      this.edit(key, tidied);
      this.#update({ errors: { ...this.#state.errors, ...checked.errors } });
    }
    return (Array.isArray(tidied) ? tidied : longer).length < list.length + entries.length;
  }
  /** Follows the removal of an entry from the saved list, so that it is no conflict with the user's own edits. */
  forget(key, entry) {
    const drop = (values) => {
      const list = values[key];
      return Array.isArray(list) ? { ...values, [key]: list.filter((other) => other !== entry) } : values;
    };
    this.#update({ edits: drop(this.#state.edits), base: drop(this.#state.base) });
  }
  keepMine(key) {
    const { base, conflicts, saved } = this.#state;
    this.#update({
      base: { ...base, [key]: saved?.values[key] ?? "" },
      conflicts: conflicts.filter((other) => other !== key),
      phase: "editing"
    });
  }
  discard() {
    this.#update({ ...untouched, phase: "editing" });
  }
  async save(replaceBroken) {
    const sent = this.#state;
    this.#update({ phase: "saving", problem: void 0 });
    try {
      const base = { ...sent.saved?.values, ...sent.base };
      const reply = await this.#ask("save", { values: unsavedValues(sent), base, replaceBroken });
      this.#loads++;
      const { values, broken, errors, conflicts, problem } = reply;
      const outcome = { saved: { values, broken }, errors, conflicts, problem };
      if (!reply.saved) return this.#update({ ...outcome, phase: "refused" });
      const now = this.#state;
      const unchanged = (part) => Object.keys(now[part]).filter((k) => now[part][k] === sent[part][k]);
      const edits = without(now.edits, ...unchanged("edits"));
      const typing = without(now.typing, ...unchanged("typing"));
      const rebased = Object.fromEntries(Object.entries(values).filter(([key]) => key in edits));
      this.#update({ ...outcome, edits, typing, base: rebased, phase: "saved" });
    } catch (failure) {
      this.#update({ problem: failureText(failure), phase: "refused" });
    }
  }
  #update(change) {
    this.#state = { ...this.#state, ...change };
    for (const listener of this.#listeners) listener();
  }
};

// configform/page/indicator.tsx
var React2 = __toESM(require("react"), 1);

// configform/page/words.ts
var both = (en, zh) => ({ en, zh });
var number = (count) => count.toLocaleString("en");
var words = {
  title: both("Repeat Guard", "复读打断"),
  intro: both(
    "Cuts reasoning loops and spinning tool calls, and puts the agent back to work.",
    "打断思考中的复读和原地打转的工具调用，让智能体继续完成任务。"
  ),
  engine: both("Engine", "引擎"),
  interceptions: both("Interceptions", "拦截次数"),
  resetCounter: both("Reset counter", "计数清零"),
  since: (time) => both(`Since ${time}`, `自 ${time} 起`),
  imported: (labels, file) => both(
    `Imported from the npm plugin dsh-repeat-guard: ${labels}. Its file, ${file}, is untouched.`,
    `已从 npm 插件 dsh-repeat-guard 导入：${labels}。它的文件 ${file} 未作改动。`
  ),
  notImported: (label, fault) => both(`Not imported from the npm plugin: ${label}. ${fault}`, `未能从 npm 插件导入“${label}”：${fault}`),
  dismiss: both("Dismiss", "知道了"),
  listSeparator: both(", ", "、"),
  save: both("Save", "保存"),
  replaceBroken: both("Save over the broken file", "覆盖损坏的文件并保存"),
  discard: both("Discard", "放弃修改"),
  saved: both("Saved. It applies now.", "已保存，立即生效。"),
  unsaved: both("Unsaved changes", "有未保存的修改"),
  notSaved: both("Not saved: see the marked settings.", "未保存，请检查标出的设置。"),
  useDefault: both("Use default", "恢复默认"),
  useDefaultFor: (label) => both(`Use default for ${label}`, `恢复默认：${label}`),
  changedCount: (count) => both(`${count} changed`, `${count} 项已修改`),
  conflict: (value) => both(
    `While you were editing, this was changed elsewhere to: ${value}`,
    `在你编辑期间，这一项已在别处改为：${value}`
  ),
  keepMine: both("Keep mine", "保留我的"),
  useTheirs: both("Use theirs", "采用别处的"),
  on: both("on", "开"),
  off: both("off", "关"),
  empty: both("(empty)", "（空）"),
  add: both("Add", "添加"),
  remove: (entry) => both(`Remove ${entry}`, `移除 ${entry}`),
  merged: both("Duplicates were merged.", "重复的条目已合并。"),
  noPunctuation: (phrase, example) => both(
    `“${phrase}” has no closing punctuation, so it will not match “${example}”.`,
    `“${phrase}”末尾没有标点，因此不会匹配“${example}”。`
  ),
  tryIt: both("Try it", "试一试"),
  tryHelp: both(
    "Paste some reasoning to see where the settings above, saved or not, would cut it.",
    "粘贴一段思考内容，看看按上面的设置（无论是否已保存）会在哪里打断。"
  ),
  notCut: both("This would not be cut.", "这段内容不会被打断。"),
  wouldCut: (at, keep) => both(
    `Cut at character ${number(at)}, keeping the first ${number(keep)}.`,
    `会在第 ${number(at)} 个字符处打断，保留前 ${number(keep)} 个字符。`
  ),
  cutHere: both("cut", "打断处"),
  history: both("History", "历史记录"),
  clearHistory: both("Clear history", "清空历史"),
  noHistory: both("The history is empty.", "暂无记录。"),
  showMore: both("Show more", "显示更多"),
  session: both("Session", "会话"),
  removePhrase: (phrase) => both(`Remove “${phrase}” from the phrases`, `从短句中移除“${phrase}”`),
  phraseRemoved: (phrase) => both(`“${phrase}” is no longer listed.`, `“${phrase}”已不在短句列表中。`),
  byDay: (days) => both(`Interceptions in the last ${days} days`, `最近 ${days} 天的拦截`),
  dayDetail: (date, cuts, recovered) => both(`${date}: ${cuts} cut, ${recovered} recovered`, `${date}：打断 ${cuts} 次，恢复 ${recovered} 次`),
  share: (percent, recovered, known) => both(
    `${percent}% recovered (${number(recovered)} of ${number(known)} with a known outcome)`,
    `恢复率 ${percent}%（已知结果 ${number(known)} 次，恢复 ${number(recovered)} 次）`
  ),
  sessionCuts: (count) => both(`Repeat Guard: ${number(count)} ${count === 1 ? "cut" : "cuts"}`, `复读打断：${number(count)} 次`)
};
var states = {
  guarding: both("Guarding", "守护中"),
  observing: both("Observing only", "仅观察"),
  off: both("Off", "已关闭"),
  starting: both("Starting; not guarding yet", "正在启动，尚未守护"),
  down: both("Engine down; not guarding", "引擎已停止，未在守护"),
  unreachable: both("Status unknown: dsh does not answer", "状态未知：dsh 没有响应"),
  loading: both("Checking…", "正在检查…")
};
var otherCounts = {
  note: both("Tool notes", "工具提醒"),
  refusal: both("Refusals", "拒绝调用"),
  continuation: both("Continuations", "催促继续"),
  limit: both("Limits reached", "达到上限"),
  observed: both("Observed", "仅观察")
};
var kinds = {
  cut: both("Cut", "打断"),
  note: both("Tool note", "工具提醒"),
  refusal: both("Refusal", "拒绝调用"),
  continuation: both("Continuation", "催促继续"),
  limit: both("Limit", "达到上限")
};
var rules = {
  phrase: both("listed phrase", "命中短句"),
  singing: both("singing", "碎句复读"),
  cycle: both("verbatim cycle", "逐字循环"),
  flood: both("flood", "字符刷屏"),
  "near-repeat": both("near repeat", "近似重复"),
  counter: both("counter", "计数循环"),
  length: both("longest thought", "思考过长"),
  repeat: both("repeated call", "重复调用"),
  "futile-retry": both("futile retry", "无效重试"),
  "no-progress": both("no progress", "毫无进展"),
  oscillation: both("oscillation", "来回打转"),
  polling: both("polling", "频繁轮询"),
  unfinished: both("unfinished turn", "回合未完成"),
  "output-limit": both("output limit", "输出达到上限"),
  "max-steps": both("steps per turn", "每轮步数"),
  "max-failures": both("failures in a row", "连续失败")
};
var outcomes = {
  pending: both("No outcome yet", "暂无结果"),
  recovered: both("Recovered", "已恢复"),
  "looped-again": both("Looped again", "再次循环"),
  "gave-up": both("Gave up", "已放弃"),
  observed: both("Observed only", "仅观察"),
  interrupted: both("Interrupted", "被中断")
};

// configform/page/indicator.tsx
function Indicator({ sessionId, useSession }) {
  const { ask, say } = usePage();
  const [cuts, setCuts] = React2.useState({ session: "", count: 0, summary: "" });
  const load = React2.useCallback(
    () => ask("session", { session: sessionId }).then(
      (found) => setCuts({ ...found, session: sessionId }),
      () => {
      }
      // the settings page says why the engine does not answer
    ),
    [ask, sessionId]
  );
  const running = useSession((session) => session.running !== false);
  usePoll(load, running);
  if (cuts.session !== sessionId || cuts.count === 0) return null;
  const text = [say(words.sessionCuts(cuts.count)), cuts.summary].filter(Boolean).join(" · ");
  return /* @__PURE__ */ React2.createElement("div", { className: "rg-indicator", "data-testid": "repeat-guard-indicator", role: "status", title: text }, text);
}

// configform/page/section.tsx
var React13 = __toESM(require("react"), 1);

// configform/page/counters.tsx
var React4 = __toESM(require("react"), 1);

// configform/page/parts.tsx
var React3 = __toESM(require("react"), 1);
function Notice({ text }) {
  const { say } = usePage();
  if (!text) return null;
  const pieces = say(text).split(/`([^`]+)`/);
  return /* @__PURE__ */ React3.createElement("p", { className: "rg-notice", role: "alert" }, pieces.map((piece, index) => index % 2 ? /* @__PURE__ */ React3.createElement("code", { key: index }, piece) : piece));
}
var shownLines = 4;
function CutExcerpt({ before = "", after = "" }) {
  const { say } = usePage();
  if (!before && !after) return null;
  const lines = (text) => text.split(/\s*\n\s*/);
  const kept = lines(before.trimStart());
  const dropped = lines(after.trimEnd());
  return /* @__PURE__ */ React3.createElement("div", { className: "rg-excerpt", "data-testid": "excerpt" }, kept.length > shownLines && "… ", kept.slice(-shownLines).join("\n"), after && /* @__PURE__ */ React3.createElement("mark", null, say(words.cutHere)), /* @__PURE__ */ React3.createElement("del", null, dropped.slice(0, shownLines).join("\n"), dropped.length > shownLines && " …"));
}
function Chevron() {
  return /* @__PURE__ */ React3.createElement("svg", { className: "rg-chevron", width: "14", height: "14", viewBox: "0 0 14 14", "aria-hidden": "true" }, /* @__PURE__ */ React3.createElement("path", { d: "M3.5 5.5 7 9l3.5-3.5", fill: "none", stroke: "currentColor", strokeWidth: "1.2", strokeLinecap: "round" }));
}

// configform/page/counters.tsx
var shownOnceCounted = ["limit", "observed"];
function Counters({ activity: { counts, since }, refresh }) {
  const { ask, say, language } = usePage();
  const [problem, run] = useAction(refresh);
  const others = Object.entries(otherCounts).filter(([kind]) => counts[kind] || !shownOnceCounted.includes(kind));
  return /* @__PURE__ */ React4.createElement("div", { className: "rg-counters" }, /* @__PURE__ */ React4.createElement("div", { className: "rg-line" }, /* @__PURE__ */ React4.createElement("dl", null, /* @__PURE__ */ React4.createElement("div", null, /* @__PURE__ */ React4.createElement("dt", null, say(words.interceptions)), /* @__PURE__ */ React4.createElement("dd", { "data-testid": "interception-count" }, counts.cut ?? 0)), others.map(([kind, label]) => /* @__PURE__ */ React4.createElement("div", { key: kind }, /* @__PURE__ */ React4.createElement("dt", null, say(label)), /* @__PURE__ */ React4.createElement("dd", { "data-testid": `${kind}-count` }, counts[kind] ?? 0)))), /* @__PURE__ */ React4.createElement("button", { type: "button", className: "rg-button", onClick: () => run(ask("resetCounter", {})) }, say(words.resetCounter))), since && /* @__PURE__ */ React4.createElement("p", { className: "rg-help" }, say(words.since(formatTime(since, language)))), /* @__PURE__ */ React4.createElement(Notice, { text: problem }));
}

// configform/page/form.tsx
var React7 = __toESM(require("react"), 1);

// configform/page/field.tsx
var React6 = __toESM(require("react"), 1);

// configform/page/list.tsx
var React5 = __toESM(require("react"), 1);
var shownHints = 3;
function ListControl({ name, schema, value, state, labelling }) {
  const { draft, say } = usePage();
  const [merged, setMerged] = React5.useState(false);
  const input = React5.useRef(null);
  const list = Array.isArray(value) ? value : [];
  const typed = state.typing[name] ?? "";
  const { widget, placeholder } = schema["x-form"];
  async function add(text) {
    const entries = text.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
    if (entries.length > 0) setMerged(await draft.add(name, list, entries));
  }
  function addOnEnter(event) {
    if (event.key !== "Enter" || event.nativeEvent.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    add(typed);
  }
  function addPastedLines(event) {
    const pasted = event.clipboardData.getData("text");
    if (!/[\r\n]/.test(pasted)) return;
    event.preventDefault();
    const { selectionStart, selectionEnd } = event.currentTarget;
    add(typed.slice(0, selectionStart ?? 0) + pasted + typed.slice(selectionEnd ?? 0));
  }
  function remove(entry) {
    const rest = list.filter((other) => other !== entry);
    draft.edit(name, rest);
    if (rest.length === 0) input.current?.focus();
  }
  const unpunctuated = widget === "phrases" ? list.filter((phrase) => /[\p{L}\p{N}]$/u.test(phrase)) : [];
  return /* @__PURE__ */ React5.createElement("div", { className: "rg-list" }, list.length > 0 && /* @__PURE__ */ React5.createElement(Chips, { entries: list, onRemove: remove }), /* @__PURE__ */ React5.createElement("div", { className: "rg-line" }, /* @__PURE__ */ React5.createElement(
    "input",
    {
      ...labelling,
      ref: input,
      className: "rg-input",
      value: typed,
      placeholder: placeholder && say(placeholder),
      autoComplete: "off",
      onChange: (event) => {
        setMerged(false);
        draft.type(name, event.target.value);
      },
      onKeyDown: addOnEnter,
      onPaste: addPastedLines
    }
  ), /* @__PURE__ */ React5.createElement("button", { type: "button", className: "rg-button", onClick: () => add(typed) }, say(words.add))), /* @__PURE__ */ React5.createElement("div", { className: "rg-hints", role: "status" }, merged && state.phase === "editing" && /* @__PURE__ */ React5.createElement("p", { className: "rg-help" }, say(words.merged)), unpunctuated.slice(-shownHints).map((phrase) => /* @__PURE__ */ React5.createElement("p", { key: phrase, className: "rg-hint" }, say(words.noPunctuation(phrase, phrase + (/\p{Script=Han}$/u.test(phrase) ? "。" : ".")))))));
}
function Chips({ entries, onRemove }) {
  const { say } = usePage();
  const [focused, setFocused] = React5.useState(0);
  const element = React5.useRef(null);
  const focus = (index) => element.current?.querySelectorAll("button")[index]?.focus();
  function move(event, index) {
    const targets = {
      ArrowLeft: index - 1,
      ArrowRight: index + 1,
      Home: 0,
      End: entries.length - 1
    };
    const target = targets[event.key];
    if (target === void 0) return;
    event.preventDefault();
    focus(target);
  }
  return /* @__PURE__ */ React5.createElement("ul", { className: "rg-chips", ref: element }, entries.map((entry, index) => /* @__PURE__ */ React5.createElement("li", { key: entry }, /* @__PURE__ */ React5.createElement("span", null, entry), /* @__PURE__ */ React5.createElement(
    "button",
    {
      type: "button",
      "aria-label": say(words.remove(entry)),
      tabIndex: index === Math.min(focused, entries.length - 1) ? 0 : -1,
      onFocus: () => setFocused(index),
      onKeyDown: (event) => move(event, index),
      onClick: () => {
        focus(index + 1 < entries.length ? index + 1 : index - 1);
        onRemove(entry);
      }
    },
    /* @__PURE__ */ React5.createElement("svg", { width: "8", height: "8", viewBox: "0 0 8 8", "aria-hidden": "true" }, /* @__PURE__ */ React5.createElement("path", { d: "m1 1 6 6M7 1 1 7", stroke: "currentColor", strokeWidth: "1.2", strokeLinecap: "round" }))
  ))));
}

// configform/page/field.tsx
function Field(props) {
  const { name, schema, value, state } = props;
  const page = usePage();
  const { draft, say } = page;
  const id = React6.useId();
  const { label, help } = schema["x-form"];
  const error = state.errors[name];
  const theirs = state.conflicts.includes(name) ? state.saved?.values[name] : void 0;
  const wide = schema.type === "array" || schema.type === "string" && !schema.enum;
  const labelling = {
    id,
    "aria-describedby": `${id}-help ${id}-fault`,
    "aria-invalid": error !== void 0 || theirs !== void 0
  };
  const button = (text, act, spoken) => /* @__PURE__ */ React6.createElement(
    "button",
    {
      type: "button",
      className: "rg-link",
      onClick: () => {
        act();
        document.getElementById(id)?.focus();
      }
    },
    /* @__PURE__ */ React6.createElement("span", { "aria-hidden": spoken !== void 0 }, text),
    spoken && /* @__PURE__ */ React6.createElement("span", { className: "rg-spoken" }, spoken)
  );
  return /* @__PURE__ */ React6.createElement("div", { className: wide ? "rg-field rg-wide" : "rg-field", "data-testid": `setting-${name}` }, /* @__PURE__ */ React6.createElement("div", null, /* @__PURE__ */ React6.createElement("div", { className: "rg-label" }, /* @__PURE__ */ React6.createElement("label", { htmlFor: id }, say(label)), !same(value, schema.default) && button(say(words.useDefault), () => draft.edit(name, schema.default), say(words.useDefaultFor(say(label))))), /* @__PURE__ */ React6.createElement("p", { className: "rg-help", id: `${id}-help` }, say(help))), /* @__PURE__ */ React6.createElement(Control, { ...props, labelling }), /* @__PURE__ */ React6.createElement("div", { className: "rg-fault", id: `${id}-fault` }, error && /* @__PURE__ */ React6.createElement("p", { className: "rg-error" }, say(error)), theirs !== void 0 && /* @__PURE__ */ React6.createElement("div", { className: "rg-notice" }, /* @__PURE__ */ React6.createElement("p", null, say(words.conflict(describe(theirs, schema, page)))), button(say(words.keepMine), () => draft.keepMine(name)), button(say(words.useTheirs), () => draft.edit(name, theirs)))));
}
function describe(value, schema, { say }) {
  if (typeof value === "boolean") return say(value ? words.on : words.off);
  const option = schema["x-form"].options?.[String(value)];
  if (option) return say(option);
  return (Array.isArray(value) ? value.join(" / ") : String(value)) || say(words.empty);
}
function Control(props) {
  const { name, schema, value, labelling } = props;
  const page = usePage();
  const { widget, placeholder } = schema["x-form"];
  const edit = (next) => page.draft.edit(name, next);
  const asText = {
    ...labelling,
    value: String(value),
    onChange: (event) => edit(event.target.value)
  };
  if (schema.type === "array") return /* @__PURE__ */ React6.createElement(ListControl, { ...props });
  if (schema.type === "boolean") {
    const on = value === true;
    return /* @__PURE__ */ React6.createElement(
      "button",
      {
        ...labelling,
        type: "button",
        role: "switch",
        "aria-checked": on,
        className: "rg-switch",
        onClick: () => edit(!on)
      }
    );
  }
  if (schema.type === "integer") {
    const read = (text) => /^(0|[1-9]\d{0,14})$/.test(text) ? Number(text) : text;
    return /* @__PURE__ */ React6.createElement(
      "input",
      {
        ...asText,
        className: "rg-input rg-number",
        type: "number",
        min: schema.minimum,
        max: schema.maximum,
        onChange: (event) => edit(read(event.target.value))
      }
    );
  }
  if (schema.enum) {
    return /* @__PURE__ */ React6.createElement("span", { className: "rg-select" }, /* @__PURE__ */ React6.createElement("select", { ...asText }, schema.enum.map((choice) => /* @__PURE__ */ React6.createElement("option", { key: choice, value: choice }, describe(choice, schema, page)))), /* @__PURE__ */ React6.createElement(Chevron, null));
  }
  const shared = { ...asText, className: "rg-input", placeholder: placeholder && page.say(placeholder) };
  return widget === "multiline" ? /* @__PURE__ */ React6.createElement("textarea", { ...shared, rows: 3 }) : /* @__PURE__ */ React6.createElement("input", { ...shared });
}

// configform/page/form.tsx
function Form({ schema, onSaved }) {
  const { draft, say } = usePage();
  const state = React7.useSyncExternalStore(draft.subscribe, draft.snapshot);
  const element = React7.useRef(null);
  React7.useEffect(() => {
    if (state.phase === "refused") revealFaults(element.current);
  }, [state.phase]);
  if (!state.saved) return null;
  const values = { ...state.saved.values, ...state.edits };
  const inGroup = (id) => Object.entries(schema.properties).filter(([, field]) => field["x-form"].group === id);
  const fields = (id) => inGroup(id).map(([key, field]) => /* @__PURE__ */ React7.createElement(Field, { key, name: key, schema: field, value: values[key] ?? field.default, state }));
  const dirty = Object.keys(unsavedValues(state)).length > 0;
  async function save(replaceBroken) {
    if (state.phase === "saving" || !(dirty || replaceBroken)) return;
    await draft.save(replaceBroken);
    onSaved();
  }
  function submit(event) {
    event.preventDefault();
    save(false);
  }
  return (
    // noValidate: the engine judges values, and words its messages in dsh's language and not the browser's.
    /* @__PURE__ */ React7.createElement("form", { ref: element, "aria-label": say(words.title), noValidate: true, onSubmit: submit }, fields(), schema["x-groups"].map(({ id, label }) => {
      const changed = inGroup(id).filter(([key, field]) => !same(values[key], field.default)).length;
      return /* @__PURE__ */ React7.createElement("details", { key: id, className: "rg-group" }, /* @__PURE__ */ React7.createElement("summary", null, /* @__PURE__ */ React7.createElement("span", null, say(label)), changed > 0 && /* @__PURE__ */ React7.createElement("span", { className: "rg-badge" }, say(words.changedCount(changed))), /* @__PURE__ */ React7.createElement(Chevron, null)), fields(id));
    }), /* @__PURE__ */ React7.createElement(SaveBar, { state, dirty, onReplaceBroken: () => save(true) }))
  );
}
function SaveBar({ state, dirty, onReplaceBroken }) {
  const { draft, say } = usePage();
  const refused = state.phase === "refused";
  let message = state.phase === "saved" ? words.saved : void 0;
  if (dirty) message = words.unsaved;
  if (refused) message = state.problem ?? words.notSaved;
  return /* @__PURE__ */ React7.createElement("div", { className: "rg-savebar" }, /* @__PURE__ */ React7.createElement("p", { className: refused ? "rg-error" : "rg-help", role: "status", "data-testid": "save-status" }, message && say(message)), state.saved?.broken && /* @__PURE__ */ React7.createElement("button", { type: "button", className: "rg-button", onClick: onReplaceBroken }, say(words.replaceBroken)), /* @__PURE__ */ React7.createElement("button", { type: "button", className: "rg-button", "aria-disabled": !dirty, onClick: () => draft.discard() }, say(words.discard)), /* @__PURE__ */ React7.createElement("button", { type: "submit", className: "rg-button rg-primary", "aria-disabled": !dirty || state.phase === "saving" }, say(words.save)));
}
function revealFaults(form) {
  const faulty = [...form?.querySelectorAll("[aria-invalid=true]") ?? []];
  for (const control of faulty) control.closest("details")?.setAttribute("open", "");
  faulty[0]?.focus();
  faulty[0]?.scrollIntoView({ block: "center" });
}

// configform/page/history.tsx
var React9 = __toESM(require("react"), 1);

// configform/page/chart.tsx
var React8 = __toESM(require("react"), 1);
function Chart({ days }) {
  const { say, language } = usePage();
  const highest = Math.max(...days.map((day) => day.cuts));
  if (highest <= 0) return null;
  const recovered = days.reduce((sum, day) => sum + day.recovered, 0);
  const known = days.reduce((sum, day) => sum + day.recovered + day.failed, 0);
  const label = (day) => new Date(day.date).toLocaleDateString(language, { month: "numeric", day: "numeric", timeZone: "UTC" });
  return /* @__PURE__ */ React8.createElement("figure", { className: "rg-card rg-chart", "data-testid": "chart" }, /* @__PURE__ */ React8.createElement("figcaption", { className: "rg-line" }, /* @__PURE__ */ React8.createElement("span", null, say(words.byDay(days.length))), /* @__PURE__ */ React8.createElement("span", { className: "rg-help rg-legend" }, known > 0 && say(words.share(Math.floor(100 * recovered / known), recovered, known)))), /* @__PURE__ */ React8.createElement("div", { className: "rg-days" }, days.map((day) => {
    const detail = say(words.dayDetail(label(day), day.cuts, day.recovered));
    return /* @__PURE__ */ React8.createElement("div", { key: day.date, role: "img", "aria-label": detail, title: detail }, day.cuts > 0 && day.cuts, /* @__PURE__ */ React8.createElement("span", { className: "rg-bar", style: { height: `${48 * day.cuts / highest}px` } }, /* @__PURE__ */ React8.createElement("span", { style: { height: `${100 * day.recovered / (day.cuts || 1)}%` } })), /* @__PURE__ */ React8.createElement("span", { className: "rg-date" }, label(day)));
  })));
}

// configform/page/history.tsx
var pageSize = 10;
function History({ activity, schema, refresh }) {
  const { ask, draft, say } = usePage();
  const [shown, setShown] = React9.useState(pageSize);
  const [problem, run] = useAction(refresh);
  async function removePhrase(phrase) {
    const result = await ask("removePhrase", { phrase });
    for (const [key, field] of Object.entries(schema.properties)) {
      if (!result.problem && field["x-form"].widget === "phrases") draft.forget(key, phrase);
    }
    return result;
  }
  return /* @__PURE__ */ React9.createElement("section", { className: "rg-section", "data-testid": "history" }, /* @__PURE__ */ React9.createElement("div", { className: "rg-line" }, /* @__PURE__ */ React9.createElement("h3", null, say(words.history)), /* @__PURE__ */ React9.createElement("button", { type: "button", className: "rg-button", onClick: () => run(ask("clearHistory", {})) }, say(words.clearHistory))), /* @__PURE__ */ React9.createElement(Notice, { text: problem }), /* @__PURE__ */ React9.createElement(Chart, { days: activity.days }), activity.history.length === 0 && /* @__PURE__ */ React9.createElement("p", { className: "rg-help" }, say(words.noHistory)), /* @__PURE__ */ React9.createElement("ol", { className: "rg-history" }, activity.history.slice(0, shown).map((entry) => /* @__PURE__ */ React9.createElement(Entry, { key: entry.id, entry, removePhrase, refresh }))), activity.history.length > shown && /* @__PURE__ */ React9.createElement("button", { type: "button", className: "rg-button", onClick: () => setShown(shown * 3) }, say(words.showMore)));
}
function Entry({ entry, removePhrase, refresh }) {
  const { say, language } = usePage();
  const [problem, run] = useAction(refresh);
  const { phrase, outcome, session } = entry;
  const named = (names, id = "") => names[id] ? say(names[id]) : id;
  return /* @__PURE__ */ React9.createElement("li", { "data-testid": "history-entry" }, /* @__PURE__ */ React9.createElement("div", { className: "rg-line" }, /* @__PURE__ */ React9.createElement("span", null, [named(kinds, entry.kind), named(rules, entry.rule)].filter(Boolean).join(" · ")), outcome && /* @__PURE__ */ React9.createElement("span", { className: "rg-badge", "data-outcome": outcome }, named(outcomes, outcome))), /* @__PURE__ */ React9.createElement("p", { className: "rg-help rg-facts" }, /* @__PURE__ */ React9.createElement("time", { dateTime: entry.time }, formatTime(entry.time, language)), entry.model && /* @__PURE__ */ React9.createElement("span", null, entry.model), session && /* @__PURE__ */ React9.createElement("span", { title: session }, say(words.session), " ", session.replace(/^session-/, "").slice(0, 8))), /* @__PURE__ */ React9.createElement("p", { className: "rg-reason" }, say(entry.reason)), /* @__PURE__ */ React9.createElement(CutExcerpt, { before: entry.before, after: entry.after }), phrase && // The same button stays after the removal, so that it keeps the keyboard focus.
  /* @__PURE__ */ React9.createElement(
    "button",
    {
      type: "button",
      className: "rg-link",
      "aria-disabled": !entry.listed,
      onClick: () => entry.listed && run(removePhrase(phrase))
    },
    say(entry.listed ? words.removePhrase(phrase) : words.phraseRemoved(phrase))
  ), /* @__PURE__ */ React9.createElement(Notice, { text: problem }));
}

// configform/page/importnotice.tsx
var React10 = __toESM(require("react"), 1);
function ImportNotice({ note, schema }) {
  const { ask, say } = usePage();
  const [dismissed, setDismissed] = React10.useState(false);
  if (dismissed) return null;
  const label = (key) => say(schema.properties[key]?.["x-form"].label ?? { en: key, zh: key });
  function dismiss() {
    setDismissed(true);
    ask("dismissImport", {}).catch(() => {
    });
  }
  return /* @__PURE__ */ React10.createElement("div", { className: "rg-notice rg-info rg-line", "data-testid": "import-notice" }, /* @__PURE__ */ React10.createElement("div", null, note.keys.length > 0 && /* @__PURE__ */ React10.createElement("p", null, say(words.imported(note.keys.map(label).join(say(words.listSeparator)), note.from))), Object.entries(note.skipped ?? {}).map(([key, fault]) => /* @__PURE__ */ React10.createElement("p", { key }, say(words.notImported(label(key), say(fault)))))), /* @__PURE__ */ React10.createElement("button", { type: "button", className: "rg-link", onClick: dismiss }, say(words.dismiss)));
}

// configform/page/status.tsx
var React11 = __toESM(require("react"), 1);
function StatusCard({ status, children }) {
  const { say } = usePage();
  const versions = [
    status.engineVersion && `${say(words.engine)} ${status.engineVersion}`,
    status.dshVersion && `dsh ${status.dshVersion}`
  ];
  return /* @__PURE__ */ React11.createElement(React11.Fragment, null, /* @__PURE__ */ React11.createElement("div", { className: "rg-card" }, /* @__PURE__ */ React11.createElement("div", { className: "rg-status", "data-testid": "guard-status", "data-state": status.state, role: "status" }, /* @__PURE__ */ React11.createElement("div", { className: "rg-line" }, /* @__PURE__ */ React11.createElement("span", { className: "rg-state" }, say(states[status.state])), /* @__PURE__ */ React11.createElement("span", { className: "rg-help" }, versions.filter(Boolean).join(" · "))), status.reason && /* @__PURE__ */ React11.createElement("p", { className: "rg-reason" }, say(status.reason))), children), status.warnings.map((warning) => /* @__PURE__ */ React11.createElement(Notice, { key: warning.en, text: warning })));
}

// configform/page/tryit.tsx
var React12 = __toESM(require("react"), 1);
var typingPauseMs = 250;
function TryIt({ schema }) {
  const { ask, draft, say } = usePage();
  const state = React12.useSyncExternalStore(draft.subscribe, draft.snapshot);
  const [text, setText] = React12.useState("");
  const [trial, setTrial] = React12.useState();
  const id = React12.useId();
  React12.useEffect(() => {
    if (!text.trim()) return setTrial(void 0);
    let stale = false;
    const timer = window.setTimeout(async () => {
      const result = await ask("try", { text, values: unsavedValues(state) }).catch((failure) => ({
        problem: failureText(failure)
      }));
      if (!stale) setTrial(result);
    }, typingPauseMs);
    return () => {
      stale = true;
      window.clearTimeout(timer);
    };
  }, [ask, text, state]);
  return /* @__PURE__ */ React12.createElement("section", { className: "rg-section" }, /* @__PURE__ */ React12.createElement("h3", null, /* @__PURE__ */ React12.createElement("label", { htmlFor: id }, say(words.tryIt))), /* @__PURE__ */ React12.createElement("p", { className: "rg-help", id: `${id}-help` }, say(words.tryHelp)), /* @__PURE__ */ React12.createElement(
    "textarea",
    {
      id,
      "aria-describedby": `${id}-help`,
      className: "rg-input",
      rows: 4,
      spellCheck: false,
      value: text,
      onChange: (event) => setText(event.target.value)
    }
  ), /* @__PURE__ */ React12.createElement("div", { className: "rg-trial", role: "status", "data-testid": "trial" }, trial && /* @__PURE__ */ React12.createElement(Verdict, { trial, schema })));
}
function Verdict({ trial: { problem, errors, cut }, schema }) {
  const { say } = usePage();
  if (problem) return /* @__PURE__ */ React12.createElement(Notice, { text: problem });
  if (errors) {
    return Object.entries(errors).map(([key, fault]) => {
      const label = schema.properties[key]?.["x-form"].label;
      return /* @__PURE__ */ React12.createElement(Notice, { key, text: { en: `${label?.en}: ${fault.en}`, zh: `${label?.zh}：${fault.zh}` } });
    });
  }
  if (!cut) return /* @__PURE__ */ React12.createElement("p", null, say(words.notCut));
  return /* @__PURE__ */ React12.createElement(React12.Fragment, null, /* @__PURE__ */ React12.createElement("p", null, say(words.wouldCut(cut.at, cut.keep))), /* @__PURE__ */ React12.createElement("p", { className: "rg-reason" }, say(cut.reason)), /* @__PURE__ */ React12.createElement(CutExcerpt, { before: cut.before, after: cut.after }));
}

// configform/page/section.tsx
function Section() {
  const { say } = usePage();
  const { status, form, activity, problem, refresh } = useEngine();
  return /* @__PURE__ */ React13.createElement("div", { className: "rg-page", "data-testid": "repeat-guard-page" }, /* @__PURE__ */ React13.createElement("h2", null, say(words.title)), /* @__PURE__ */ React13.createElement("p", { className: "rg-intro" }, say(words.intro)), /* @__PURE__ */ React13.createElement(StatusCard, { status }, activity && /* @__PURE__ */ React13.createElement(Counters, { activity, refresh })), /* @__PURE__ */ React13.createElement(Notice, { text: problem ?? activity?.problem }), form?.imported && /* @__PURE__ */ React13.createElement(ImportNotice, { note: form.imported, schema: form.schema }), form && /* @__PURE__ */ React13.createElement(Form, { schema: form.schema, onSaved: refresh }), form && /* @__PURE__ */ React13.createElement(TryIt, { schema: form.schema }), form && activity && /* @__PURE__ */ React13.createElement(History, { activity, schema: form.schema, refresh }));
}
function useEngine() {
  const { ask, draft } = usePage();
  const [view, setView] = React13.useState({ status: { state: "loading", warnings: [] } });
  const form = React13.useRef(void 0);
  const latest = React13.useRef(0);
  const refresh = React13.useCallback(async () => {
    const round = ++latest.current;
    const show = (change) => {
      if (round === latest.current) setView((shown) => ({ ...shown, ...change }));
    };
    const status = await ask("status", {}).catch(
      (failure) => ({ state: "unreachable", reason: failureText(failure), warnings: [] })
    );
    show({ status });
    if (!["guarding", "observing", "off"].includes(status.state)) return show({ problem: void 0 });
    try {
      const [loaded, activity] = await Promise.all([
        form.current ?? ask("form", {}),
        ask("activity", {}),
        draft.load()
      ]);
      form.current = loaded;
      show({ form: loaded, activity, problem: void 0 });
    } catch (failure) {
      show({ problem: failureText(failure) });
    }
  }, [ask, draft]);
  usePoll(refresh);
  return { ...view, refresh };
}

// configform/page/styles/activity.css
var activity_default = '.rg-state {\n  display: flex;\n  align-items: center;\n  gap: 8px;\n  font-weight: 500;\n}\n.rg-state::before {\n  content: "";\n  flex: none;\n  width: 8px;\n  height: 8px;\n  border-radius: 50%;\n  background: var(--rg-state, var(--dsw-alias-label-caption));\n}\n.rg-status[data-state="guarding"] {\n  --rg-state: var(--dsw-alias-state-success-primary);\n}\n.rg-status:is([data-state="observing"], [data-state="starting"]) {\n  --rg-state: var(--dsw-alias-state-warn-primary);\n}\n.rg-status:is([data-state="down"], [data-state="unreachable"]) {\n  --rg-state: var(--dsw-alias-state-error-primary);\n}\n.rg-counters {\n  display: grid;\n  gap: 4px;\n  margin-top: 10px;\n  padding-top: 10px;\n  border-top: var(--rg-border);\n}\n.rg-counters dl {\n  display: flex;\n  flex-wrap: wrap;\n  gap: 4px 28px;\n}\n.rg-counters dt {\n  color: var(--dsw-alias-label-tertiary);\n  font-size: 12px;\n  line-height: 18px;\n}\n.rg-counters dd {\n  color: var(--dsw-alias-label-secondary);\n  font-size: 18px;\n  font-variant-numeric: tabular-nums;\n  line-height: 28px;\n}\n.rg-counters :first-child > dd {\n  color: inherit;\n  font-weight: 600;\n}\n.rg-trial,\n.rg-history li {\n  display: grid;\n  grid-template-columns: minmax(0, 1fr);\n  gap: 4px;\n}\n.rg-history li {\n  padding: 12px 0;\n}\n.rg-history li + li {\n  border-top: var(--rg-border);\n}\n.rg-history .rg-link {\n  justify-self: start;\n}\n.rg-facts > * + ::before {\n  content: " · ";\n}\n.rg-badge[data-outcome="recovered"] {\n  background: var(--dsw-alias-state-success-tertiary);\n}\n.rg-badge[data-outcome="looped-again"] {\n  background: var(--rg-warning);\n}\n.rg-badge[data-outcome="gave-up"] {\n  color: var(--dsw-alias-state-error-primary);\n}\n.rg-excerpt {\n  padding: 8px 12px;\n  border-radius: 8px;\n  background: var(--dsw-alias-bg-module-platform);\n  font-size: 12px;\n  line-height: 20px;\n  white-space: pre-wrap;\n}\n.rg-excerpt mark {\n  margin-right: 6px;\n  padding: 1px 6px;\n  border-left: 2px solid;\n  background: var(--dsw-alias-interactive-bg-hover-danger);\n  color: var(--dsw-alias-state-error-primary);\n  font-size: 11px;\n  white-space: nowrap;\n  user-select: none;\n}\n.rg-excerpt del {\n  color: var(--dsw-alias-label-tertiary);\n}\n.rg-chart figcaption {\n  flex-wrap: wrap;\n  font-size: 13px;\n}\n.rg-legend:not(:empty)::before {\n  content: "";\n  display: inline-block;\n  width: 8px;\n  height: 8px;\n  margin-right: 6px;\n  border-radius: 2px;\n  background: var(--dsw-alias-state-business-primary);\n}\n.rg-days {\n  display: flex;\n  gap: 6px;\n  margin-top: 8px;\n}\n.rg-days > div {\n  display: flex;\n  flex: 1;\n  flex-direction: column;\n  align-items: center;\n  justify-content: flex-end;\n  min-width: 0;\n  color: var(--dsw-alias-label-tertiary);\n  font-size: 10px;\n  line-height: 16px;\n  white-space: nowrap;\n}\n.rg-bar {\n  display: flex;\n  align-items: flex-end;\n  width: min(100%, 20px);\n  min-height: 2px;\n  overflow: hidden;\n  border-radius: 3px 3px 0 0;\n  background: var(--dsw-alias-border-l3);\n}\n.rg-bar span {\n  flex: 1;\n  background: var(--dsw-alias-state-business-primary);\n}\n.rg-days > :nth-child(odd) .rg-date {\n  visibility: hidden;\n}\n';

// configform/page/styles/base.css
var base_default = `/* Sizes follow dsh's own settings sections. Every colour is one of its theme's, so light and dark need no rules here. */
.rg-page {
  --rg-border: 1px solid var(--dsw-alias-border-l2);
  --rg-warning: color-mix(in srgb, var(--dsw-alias-state-warn-primary) 14%, transparent);
  display: flex;
  flex-direction: column;
  gap: 12px;
  max-width: 760px;
  color: var(--dsw-alias-label-primary);
  font-size: 14px;
  line-height: 22px;
  overflow-wrap: anywhere;
}
:where(.rg-page) * {
  box-sizing: border-box;
}
:where(.rg-page) :where(h2, h3, p, dl, dd, ol, ul, figure) {
  margin: 0;
  padding: 0;
  list-style: none;
}
:where(.rg-page) :where(button, input, select, textarea, summary) {
  color: inherit;
  font: inherit;
  /* Keeps the focused control clear of the save bar. */
  scroll-margin-bottom: 80px;
}
:where(.rg-page) :focus-visible {
  outline: 2px solid var(--dsw-alias-state-business-primary);
  outline-offset: 1px;
}
.rg-page h2 {
  font-size: 18px;
  font-weight: 600;
  line-height: 26px;
}
.rg-page h3 {
  font-size: 15px;
  font-weight: 600;
}
.rg-intro {
  color: var(--dsw-alias-label-tertiary);
  font-size: 13px;
  line-height: 20px;
}
.rg-section {
  display: flex;
  flex-direction: column;
  gap: 8px;
  margin-top: 8px;
}
.rg-card {
  padding: 12px 16px;
  border: var(--rg-border);
  border-radius: 12px;
}
.rg-line {
  display: flex;
  align-items: center;
  justify-content: space-between;
  gap: 8px;
}
.rg-help,
.rg-hint,
.rg-error {
  color: var(--dsw-alias-label-tertiary);
  font-size: 12px;
  line-height: 18px;
}
.rg-hint {
  color: var(--dsw-alias-state-warn-label);
}
.rg-error {
  color: var(--dsw-alias-state-error-primary);
}
.rg-reason {
  color: var(--dsw-alias-label-secondary);
  font-size: 13px;
  line-height: 20px;
}
.rg-notice {
  padding: 8px 12px;
  border-radius: 8px;
  background: var(--rg-warning);
  font-size: 13px;
  line-height: 20px;
}
.rg-notice code {
  font: 12px var(--ds-font-family-code, monospace);
  user-select: all;
}
.rg-info {
  background: var(--dsw-alias-state-business-tertiary);
}
.rg-badge {
  flex: none;
  padding: 1px 8px;
  border-radius: 999px;
  background: var(--dsw-alias-bg-module-platform);
  color: var(--dsw-alias-label-secondary);
  font-size: 11px;
  font-weight: 500;
  line-height: 17px;
}
.rg-button {
  flex: none;
  height: 32px;
  padding: 0 14px;
  border: var(--rg-border);
  border-radius: 8px;
  background: none;
  font-size: 13px;
  cursor: pointer;
}
.rg-button:hover {
  background: var(--dsw-alias-interactive-bg-hover);
}
.rg-primary,
.rg-primary:hover {
  border-color: transparent;
  background: var(--dsw-alias-label-primary);
  color: var(--dsw-alias-bg-layer-3);
}
.rg-button[aria-disabled="true"] {
  opacity: 0.4;
  cursor: default;
}
.rg-link {
  position: relative;
  flex: none;
  padding: 0;
  border: 0;
  background: none;
  color: var(--dsw-alias-state-business-primary);
  font-size: 12px;
  line-height: 18px;
  text-align: start;
  cursor: pointer;
}
.rg-link + .rg-link {
  margin-left: 16px;
}
.rg-link[aria-disabled="true"] {
  color: var(--dsw-alias-label-tertiary);
  cursor: default;
}
/* dsh 0.2 squares off rounded corners unless told otherwise. */
.rg-badge,
.rg-switch,
.rg-switch::before,
.rg-state::before {
  corner-shape: round;
}
.rg-spoken {
  position: absolute;
  width: 1px;
  height: 1px;
  overflow: hidden;
  clip-path: inset(50%);
  white-space: nowrap;
}
.rg-indicator {
  min-width: 0;
  max-width: 100%;
  padding: 0 8px;
  overflow: hidden;
  color: var(--dsw-alias-label-tertiary);
  font-size: 12px;
  line-height: 20px;
  text-align: center;
  text-overflow: ellipsis;
  white-space: nowrap;
}
`;

// configform/page/styles/form.css
var form_default = `.rg-field {
  display: grid;
  grid-template-columns: minmax(0, 1fr) auto;
  align-items: center;
  column-gap: 32px;
  padding: 14px 0;
  border-bottom: var(--rg-border);
}
.rg-wide {
  grid-template-columns: minmax(0, 1fr);
}
.rg-wide > :nth-child(2),
.rg-fault > *,
.rg-hints > * {
  margin-top: 8px;
}
.rg-fault {
  grid-column: 1 / -1;
}
.rg-label {
  display: flex;
  align-items: baseline;
  gap: 12px;
  margin-bottom: 2px;
}
.rg-input {
  width: 100%;
  min-width: 0;
  min-height: 32px;
  padding: 5px 12px;
  border: var(--rg-border);
  border-radius: 8px;
  background: var(--dsw-alias-bg-layer-3);
  font-size: 13px;
  line-height: 20px;
  resize: vertical;
}
.rg-input::placeholder {
  color: var(--dsw-alias-label-caption);
}
.rg-input:focus-visible {
  border-color: var(--dsw-alias-brand-primary);
  /* Transparent, not none: Windows high-contrast mode then draws it. */
  outline-color: transparent;
}
.rg-input[aria-invalid="true"] {
  border-color: var(--dsw-alias-state-error-primary);
}
.rg-number {
  width: 112px;
}
.rg-select {
  position: relative;
  display: flex;
  align-items: center;
}
.rg-select select {
  height: 36px;
  padding: 0 40px 0 14px;
  border: 0;
  border-radius: var(--dsw-radius-md, 18px);
  background: var(--dsw-alias-bg-module-platform);
  appearance: none;
  cursor: pointer;
}
.rg-select .rg-chevron {
  position: absolute;
  right: 14px;
  pointer-events: none;
}
.rg-switch {
  width: 36px;
  height: 20px;
  padding: 1px;
  border: 1px solid transparent;
  border-radius: 999px;
  background: var(--dsw-alias-border-l3);
  cursor: pointer;
}
.rg-switch::before {
  content: "";
  display: block;
  width: 16px;
  height: 16px;
  border-radius: 50%;
  background: var(--dsw-alias-switch-thumb, var(--dsw-alias-label-primary-foreground));
  transition: transform 0.12s;
}
.rg-switch[aria-checked="true"] {
  background: var(--dsw-alias-brand-primary);
}
.rg-switch[aria-checked="true"]::before {
  background: var(--dsw-alias-label-primary-foreground);
  transform: translateX(16px);
}
@media (forced-colors: active) {
  .rg-switch::before {
    border: 8px solid;
    box-sizing: border-box;
  }
}
.rg-chips {
  display: flex;
  flex-wrap: wrap;
  gap: 6px;
  max-height: 240px;
  margin-bottom: 8px;
  overflow-y: auto;
}
.rg-chips li {
  display: flex;
  align-items: center;
  padding-left: 8px;
  border-radius: 6px;
  background: var(--dsw-alias-bg-module-platform);
  font-size: 12px;
  line-height: 24px;
}
.rg-chips button {
  display: grid;
  flex: none;
  place-items: center;
  width: 24px;
  height: 24px;
  padding: 0;
  border: 0;
  border-radius: 6px;
  outline-offset: -2px;
  background: none;
  color: var(--dsw-alias-label-tertiary);
  cursor: pointer;
}
.rg-chips button:hover {
  background: var(--dsw-alias-interactive-bg-hover);
  color: var(--dsw-alias-label-primary);
}
.rg-group {
  border-bottom: var(--rg-border);
}
.rg-group summary {
  display: flex;
  align-items: center;
  gap: 8px;
  padding: 14px 0;
  font-weight: 500;
  cursor: pointer;
}
.rg-group summary::-webkit-details-marker {
  display: none;
}
.rg-group summary .rg-chevron {
  margin-left: auto;
  color: var(--dsw-alias-label-tertiary);
}
.rg-group[open] summary .rg-chevron {
  transform: rotate(180deg);
}
.rg-group .rg-field {
  margin-left: 16px;
  border-top: var(--rg-border);
  border-bottom: 0;
}
.rg-savebar {
  position: sticky;
  /* Offsets the padding of dsh's scrolling panel. */
  bottom: -24px;
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  justify-content: flex-end;
  gap: 8px;
  margin-top: -1px;
  padding: 12px 0 16px;
  border-top: var(--rg-border);
  background: var(--dsw-alias-bg-layer-2);
}
.rg-savebar p {
  flex: 1 1 160px;
}
`;

// configform/page/index.tsx
var inject = ["slots", "locale", "connection"];
function apply(ctx) {
  const ask = connect(ctx.connection.rpc);
  const draft = new Draft(ask);
  const activeLanguage = () => ctx.locale.getSnapshot().active.startsWith("zh") ? "zh" : "en";
  const watchLanguage = (listener) => ctx.locale.subscribe(listener);
  function fill(slot, Component) {
    function WithPage(props) {
      const language = React14.useSyncExternalStore(watchLanguage, activeLanguage);
      const page = React14.useMemo(
        () => ({ ask, draft, language, say: (text) => text[language] }),
        [language]
      );
      return /* @__PURE__ */ React14.createElement(Page.Provider, { value: page }, /* @__PURE__ */ React14.createElement(Component, { ...props }));
    }
    ctx.slots.inject(slot.name, () => ctx.slots.register(slot, WithPage));
  }
  ctx.effect(() => {
    const style = document.createElement("style");
    style.textContent = base_default + form_default + activity_default;
    document.head.append(style);
    return () => style.remove();
  });
  fill(
    { name: "settings.section", id: "repeat-guard", order: 50, label: () => words.title[activeLanguage()] },
    Section
  );
  fill({ name: "conversation.composer.dock", id: "repeat-guard", order: 50 }, Indicator);
}
return module.exports; } });
