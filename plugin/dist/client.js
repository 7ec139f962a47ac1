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
var React17 = __toESM(require("react"), 1);

// configform/page/chat.tsx
var React5 = __toESM(require("react"), 1);

// configform/page/connection.ts
var routes = [
  ["/api", "repeat-guard/call"],
  ["/repeat-guard", "call"]
];
var timeoutMs = 2e4;
function connect(rpc) {
  async function send(route, method, params) {
    const reply = await rpc.call(...route, { method, params }, AbortSignal.timeout(timeoutMs));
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
var askStatus = (ask, params) => ask("status", params).catch((failure) => ({ state: "unreachable", reason: failureText(failure) }));
var engineAnswers = ({ state }) => !["starting", "down", "unreachable"].includes(state);
var noEngine = "no engine";
var troublesOf = (status) => status && !engineAnswers(status) ? [noEngine] : (status?.warnings ?? []).map(({ en }) => en);

// configform/page/context.ts
var React = __toESM(require("react"), 1);
var Page = React.createContext(void 0);
function usePage() {
  const page = React.useContext(Page);
  if (!page) throw new Error("usePage needs a Page provider");
  return page;
}
var Live = React.createContext({ tick: 0, troubles: [], refresh() {
} });
function useWhenMended(forget) {
  const { troubles } = React.useContext(Live);
  const earlier = React.useRef(troubles);
  React.useEffect(() => {
    if (!troubles.includes(noEngine) && earlier.current.some((trouble) => !troubles.includes(trouble))) forget();
    earlier.current = troubles;
  });
}
function useObserved(source) {
  const subscribe = React.useCallback((listener) => source.subscribe(listener), [source]);
  return React.useSyncExternalStore(subscribe, () => source.state);
}
function useAnswer(method, params) {
  const { ask } = usePage();
  const { tick } = React.useContext(Live);
  const [answer, setAnswer] = React.useState({ round: 0 });
  const asked = React.useRef(0);
  const request = JSON.stringify(params);
  React.useEffect(() => {
    const round = ++asked.current;
    ask(method, JSON.parse(request)).then(
      (value) => setAnswer((shown) => shown.round < round ? { round, value } : shown),
      () => {
      }
    );
  }, [ask, method, request, tick]);
  return answer.value;
}
function useAction() {
  const { refresh } = React.useContext(Live);
  const [problem, setProblem] = React.useState();
  useWhenMended(() => setProblem(void 0));
  async function run(request) {
    const problem2 = await request.then((result) => result.problem, failureText);
    setProblem(problem2);
    refresh();
    return !problem2;
  }
  return [problem, run];
}
var ignoringDoubleClick = (act) => (event) => {
  if (event.detail < 2) act();
};
var modelChoices = (models = []) => models.map(({ id, provider, name = id }) => {
  const shared = models.filter((other) => other.id === id).length > 1;
  const shown = shared ? `${name} (${provider})` : name;
  return { id: shared ? `${provider}/${id}` : id, name: { en: shown, zh: shown } };
});
var formatNumber = (count) => count.toLocaleString("en");
function formatTime(time, language) {
  return new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
}

// configform/page/entry.tsx
var React3 = __toESM(require("react"), 1);

// configform/page/parts.tsx
var React2 = __toESM(require("react"), 1);
var productName = { en: "Repeat Guard", zh: "复读打断" };
function Marked({ text }) {
  const { say } = usePage();
  return say(text).split(/`([^`]+)`/).map((piece, index) => index % 2 ? /* @__PURE__ */ React2.createElement("code", { key: index }, piece) : piece);
}
function Notice({ text }) {
  if (!text) return null;
  return /* @__PURE__ */ React2.createElement("p", { className: "rg-notice", role: "alert" }, /* @__PURE__ */ React2.createElement(Marked, { text }));
}
function Button({ text, act, ...attributes }) {
  const { say } = usePage();
  return /* @__PURE__ */ React2.createElement("button", { type: "button", className: "rg-button", onClick: ignoringDoubleClick(act), ...attributes }, say(text));
}
function ConfirmButton({ text, warning, yes, act }) {
  const { say } = usePage();
  const [asking, setAsking] = React2.useState(false);
  const id = React2.useId();
  function close() {
    setAsking(false);
    document.getElementById(id)?.focus();
  }
  return /* @__PURE__ */ React2.createElement(React2.Fragment, null, /* @__PURE__ */ React2.createElement(Button, { id, text, "aria-expanded": asking, act: () => setAsking(!asking) }), asking && /* @__PURE__ */ React2.createElement(
    "div",
    {
      className: "rg-notice rg-line rg-wrap rg-confirm",
      role: "alertdialog",
      "aria-labelledby": id,
      "aria-describedby": `${id}-why`
    },
    /* @__PURE__ */ React2.createElement("p", { id: `${id}-why` }, say(warning)),
    /* @__PURE__ */ React2.createElement(Button, { text: { en: "Cancel", zh: "取消" }, autoFocus: true, act: close }),
    /* @__PURE__ */ React2.createElement(
      Button,
      {
        text: yes,
        className: "rg-button rg-danger",
        act: () => {
          close();
          act();
        }
      }
    )
  ));
}
function OfferButton({ offer: { note, label, change, undo } = {} }) {
  const { ask, say } = usePage();
  const [problem, run] = useAction();
  const [wayBack, setWayBack] = React2.useState();
  const [text, next] = wayBack ? [{ en: "Undo", zh: "撤销" }, wayBack] : [label, change];
  async function apply2(change2) {
    if (await run(ask("apply", change2))) setWayBack(wayBack ? void 0 : undo);
  }
  return /* @__PURE__ */ React2.createElement("div", { className: "rg-offer" }, /* @__PURE__ */ React2.createElement("p", null, /* @__PURE__ */ React2.createElement("span", { role: "status" }, note && `${say(note)} `), text && next && /* @__PURE__ */ React2.createElement(Button, { text, className: "rg-link", act: () => apply2(next) })), /* @__PURE__ */ React2.createElement(Notice, { text: problem }));
}
var [shownLines, shownDroppedChars] = [4, 160];
function CutExcerpt({ before = "", after = "" }) {
  const { say } = usePage();
  if (!before && !after) return null;
  const lines = (text) => text.split(/\s*\n\s*/);
  const kept = lines(before.trimStart());
  const dropped = lines(after.trimEnd());
  const sample2 = [...dropped.slice(0, shownLines).join("\n")].slice(0, shownDroppedChars).join("");
  return /* @__PURE__ */ React2.createElement("div", { className: "rg-excerpt", "data-testid": "excerpt" }, kept.length > shownLines && "… ", kept.slice(-shownLines).join("\n"), after && /* @__PURE__ */ React2.createElement("mark", null, say({ en: "cut", zh: "打断处" })), /* @__PURE__ */ React2.createElement("del", null, sample2, sample2 !== dropped.join("\n") && " …"));
}
function Select({ choices, choose, ...attributes }) {
  const { say } = usePage();
  return /* @__PURE__ */ React2.createElement("span", { className: "rg-select" }, /* @__PURE__ */ React2.createElement("select", { ...attributes, onChange: (event) => choose(event.target.value) }, choices.map(({ id, name }) => /* @__PURE__ */ React2.createElement("option", { key: id, value: id }, say(name)))), /* @__PURE__ */ React2.createElement(Icon, { name: "chevron" }));
}
var icons = {
  chevron: "M3.5 5.5 7 9l3.5-3.5",
  cross: "m4 4 6 6m0-6-6 6",
  up: "M7 11V3M3.5 6.5 7 3l3.5 3.5",
  down: "M7 3v8M3.5 7.5 7 11l3.5-3.5",
  shield: "M7 1.5 2.5 3v3.7c0 2.7 1.8 4.8 4.5 5.8 2.7-1 4.5-3.1 4.5-5.8V3z"
};
function Icon({ name }) {
  return /* @__PURE__ */ React2.createElement("svg", { className: `rg-icon rg-${name}`, viewBox: "0 0 14 14", "aria-hidden": "true" }, /* @__PURE__ */ React2.createElement("path", { d: icons[name] }));
}
function IconButton({ icon, text, act, ...attributes }) {
  const label = usePage().say(text);
  return /* @__PURE__ */ React2.createElement(
    "button",
    {
      type: "button",
      className: "rg-icon-button",
      "aria-label": label,
      onClick: ignoringDoubleClick(act),
      ...attributes
    },
    /* @__PURE__ */ React2.createElement(Icon, { name: icon })
  );
}
function Figures({ figures }) {
  const { say } = usePage();
  return /* @__PURE__ */ React2.createElement("dl", { className: "rg-figures" }, figures.map(({ id, name, value }) => /* @__PURE__ */ React2.createElement("div", { key: id }, /* @__PURE__ */ React2.createElement("dt", null, say(name)), /* @__PURE__ */ React2.createElement("dd", { "data-testid": `${id}-count` }, value))));
}

// configform/page/entry.tsx
function EntryView({ entry, inSession }) {
  const { say, language } = usePage();
  const { heading, outcome, outcomeName, remedy, time, model, session, title, parent, offer } = entry;
  const name = title || session?.replace(/^session-/, "").slice(0, 8);
  return /* @__PURE__ */ React3.createElement("li", { className: "rg-entry", "data-testid": "history-entry" }, /* @__PURE__ */ React3.createElement("div", { className: "rg-line" }, /* @__PURE__ */ React3.createElement("span", null, say(heading)), outcomeName && /* @__PURE__ */ React3.createElement("span", { className: "rg-badge", "data-outcome": entry.recoveredBy ?? outcome }, say(outcomeName))), /* @__PURE__ */ React3.createElement("p", { className: "rg-help rg-facts" }, !inSession && /* @__PURE__ */ React3.createElement("time", { dateTime: time }, formatTime(time, language)), session && session !== inSession && /* @__PURE__ */ React3.createElement("span", { title: session }, parent ? say({ en: `Subagent: ${name}`, zh: `子代理：${name}` }) : name), model && /* @__PURE__ */ React3.createElement("span", { title: model }, entry.modelName ?? model), remedy && /* @__PURE__ */ React3.createElement("span", null, say({ en: `Remedy: ${remedy.en}`, zh: `对策：${remedy.zh}` }))), /* @__PURE__ */ React3.createElement("p", { className: "rg-reason" }, /* @__PURE__ */ React3.createElement(Marked, { text: entry.reason })), /* @__PURE__ */ React3.createElement(CutExcerpt, { before: entry.before, after: entry.after }), offer && /* @__PURE__ */ React3.createElement(OfferButton, { offer }));
}
function useShowMore(first) {
  const [limit, setLimit] = React3.useState(first);
  return [limit, { text: { en: "Show more", zh: "显示更多" }, act: () => setLimit(Math.max(10, limit * 3)) }];
}

// configform/page/observable.ts
var Observable = class {
  state;
  listeners = /* @__PURE__ */ new Set();
  constructor(state) {
    this.state = state;
  }
  subscribe(listener) {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
  update(change) {
    this.state = { ...this.state, ...change };
    for (const listener of this.listeners) listener();
  }
};
var pollMs = 1500;
function poll(load) {
  let timer;
  let stopped = false;
  async function round(first) {
    if (first || !document.hidden) await load();
    if (!stopped) timer = window.setTimeout(() => round(false), pollMs);
  }
  round(true);
  return () => {
    stopped = true;
    window.clearTimeout(timer);
  };
}
var Feed = class extends Observable {
  #load;
  #asked = 0;
  #shown = 0;
  #stop;
  constructor(state, load) {
    super(state);
    this.#load = load;
  }
  subscribe(listener) {
    const unsubscribe = super.subscribe(listener);
    this.#stop ??= poll(this.refresh);
    return () => {
      unsubscribe();
      if (this.listeners.size > 0) return;
      this.#stop?.();
      this.#stop = void 0;
    };
  }
  refresh = async () => {
    const round = ++this.#asked;
    const change = await this.#load();
    if (round < this.#shown) return;
    this.#shown = round;
    this.update(change);
  };
};

// configform/page/status.tsx
var React4 = __toESM(require("react"), 1);
var stateNames = {
  guarding: { en: "Guarding", zh: "守护中" },
  observing: { en: "Observing only", zh: "仅观察" },
  off: { en: "Off", zh: "已关闭" },
  starting: { en: "Starting; not guarding yet", zh: "正在启动，尚未守护" },
  down: { en: "Engine down; not guarding", zh: "引擎已停止，未在守护" },
  unreachable: { en: "Status unknown: dsh does not answer", zh: "状态未知：dsh 没有响应" }
};
function StatusCard({ status, activity }) {
  const { say } = usePage();
  const { state, byState, engineVersion, dshVersion, reason, warnings } = status ?? {};
  const versions = [
    engineVersion && say({ en: `Engine ${engineVersion}`, zh: `引擎 ${engineVersion}` }),
    dshVersion && `dsh ${dshVersion}`
  ];
  const name = byState ? { en: "Differs by model", zh: "因模型而异" } : state && stateNames[state];
  return /* @__PURE__ */ React4.createElement(React4.Fragment, null, /* @__PURE__ */ React4.createElement("div", { className: "rg-card" }, /* @__PURE__ */ React4.createElement("div", { className: "rg-status", "data-testid": "guard-status", "data-state": state, role: "status" }, /* @__PURE__ */ React4.createElement("div", { className: "rg-line rg-wrap" }, /* @__PURE__ */ React4.createElement("span", { className: "rg-line rg-state" }, say(name ?? { en: "Checking…", zh: "正在检查…" })), /* @__PURE__ */ React4.createElement("span", { className: "rg-help" }, versions.filter(Boolean).join(" · "))), Object.entries(byState ?? {}).map(([state2, models]) => {
    const { en, zh } = stateNames[state2];
    return /* @__PURE__ */ React4.createElement("p", { key: state2, className: "rg-reason" }, say({ en: `${en}: ${models.en}`, zh: `${zh}：${models.zh}` }));
  }), reason && /* @__PURE__ */ React4.createElement("p", { className: "rg-reason" }, /* @__PURE__ */ React4.createElement(Marked, { text: reason }))), activity && /* @__PURE__ */ React4.createElement(Counters, { activity })), warnings?.map((warning) => /* @__PURE__ */ React4.createElement(Notice, { key: warning.en, text: warning })));
}
function Counters({ activity: { counters, since } }) {
  const { ask, say, language } = usePage();
  const [problem, run] = useAction();
  const time = since && formatTime(since, language);
  return /* @__PURE__ */ React4.createElement("div", { className: "rg-entry rg-counters" }, /* @__PURE__ */ React4.createElement("div", { className: "rg-line rg-wrap" }, /* @__PURE__ */ React4.createElement(Figures, { figures: counters.map((counter) => ({ ...counter, value: formatNumber(counter.count) })) }), /* @__PURE__ */ React4.createElement(
    ConfirmButton,
    {
      text: { en: "Reset counter", zh: "计数清零" },
      warning: {
        en: "These counts go back to zero. The history and the settings stay.",
        zh: "这些计数将归零，历史和设置不受影响。"
      },
      yes: { en: "Reset", zh: "清零" },
      act: () => run(ask("resetCounter", {}))
    }
  )), time && /* @__PURE__ */ React4.createElement("p", { className: "rg-help" }, say({ en: `Since ${time}`, zh: `自 ${time} 起` })), /* @__PURE__ */ React4.createElement(Notice, { text: problem }));
}

// configform/page/chat.tsx
var feeds = /* @__PURE__ */ new Map();
function useSessionFeed(session) {
  const { ask, language } = usePage();
  const key = `${language} ${session}`;
  const feed = feeds.get(key) ?? new Feed({}, async () => {
    const status = await askStatus(ask, { session, lang: language });
    const told = engineAnswers(status) && await ask("session", { session }).catch(() => {
    });
    return { status, ...told && { summary: void 0, ...told } };
  });
  feeds.set(key, feed);
  const view = useObserved(feed);
  return { ...view, live: { tick: view, troubles: troublesOf(view.status), refresh: feed.refresh } };
}
var offHere = { en: "Off for this session", zh: "本会话已关闭" };
function Indicator({ sessionId }) {
  const { say } = usePage();
  const { status, summary } = useSessionFeed(sessionId);
  if (!status || status.state === "unreachable") return null;
  const unusual = status.sessionOff ? offHere : status.state !== "guarding" && stateNames[status.state];
  const said = unusual || summary;
  if (!said || !(status.sessionOff || status.state === "down" || summary)) return null;
  const text = say({ en: `${productName.en}: ${said.en}`, zh: `${productName.zh}：${said.zh}` });
  return /* @__PURE__ */ React5.createElement("div", { className: "rg-line rg-help rg-indicator", "data-testid": "repeat-guard-indicator", role: "status", title: text }, /* @__PURE__ */ React5.createElement(Icon, { name: "shield" }), /* @__PURE__ */ React5.createElement("span", null, text));
}
function BlankSessionIndicator({ sessionId, useSessions }) {
  return useSessions?.(({ byId }) => byId[sessionId]?.blank) ? /* @__PURE__ */ React5.createElement(Indicator, { sessionId }) : null;
}
function TurnRow({ sessionId, turn: { turn } }) {
  const { say } = usePage();
  const { turns, status, live } = useSessionFeed(sessionId);
  const [open, setOpen] = React5.useState(false);
  const { summary, ended } = turns?.[turn] ?? {};
  if (!summary) return null;
  return /* @__PURE__ */ React5.createElement("details", { className: "rg rg-turn", "data-testid": "turn-row", onToggle: (event) => setOpen(event.currentTarget.open) }, /* @__PURE__ */ React5.createElement("summary", { "data-ended": ended }, /* @__PURE__ */ React5.createElement(Icon, { name: "shield" }), /* @__PURE__ */ React5.createElement("span", null, `${say(productName)} · ${say(summary)}`), /* @__PURE__ */ React5.createElement(Icon, { name: "chevron" })), /* @__PURE__ */ React5.createElement(Live.Provider, { value: live }, open && /* @__PURE__ */ React5.createElement(TurnDetails, { session: sessionId, turn, off: !!status?.sessionOff })));
}
function TurnDetails({ session, turn, off }) {
  const { ask, say } = usePage();
  const [limit, more] = useShowMore(1);
  const [problem, run] = useAction();
  const found = useAnswer("history", { session, turn, limit });
  if (!found) return null;
  return /* @__PURE__ */ React5.createElement("div", { className: "rg-card rg-stack" }, /* @__PURE__ */ React5.createElement("ol", { className: "rg-entries" }, found.entries.map((entry) => /* @__PURE__ */ React5.createElement(EntryView, { key: entry.id, entry, inSession: session }))), /* @__PURE__ */ React5.createElement("p", { className: "rg-offer" }, /* @__PURE__ */ React5.createElement("span", { role: "status" }, off && say({ en: `${offHere.en}. `, zh: `${offHere.zh}。` })), /* @__PURE__ */ React5.createElement(
    Button,
    {
      text: off ? { en: "Turn it back on", zh: "重新开启" } : { en: "Turn off for this session", zh: "在本会话中关闭" },
      className: "rg-link",
      act: () => run(ask("switch", { session, off: !off }))
    }
  )), found.total > found.entries.length && /* @__PURE__ */ React5.createElement(Button, { ...more, className: "rg-link" }), /* @__PURE__ */ React5.createElement(Notice, { text: problem }));
}

// configform/page/schema.ts
var keyOf = (path) => path.split("/", 1)[0];
var isWithin = (path, outer) => `${path}/`.startsWith(`${outer}/`);
var valueAt = (root, path) => path.split("/").reduce((value, step) => value?.[step], root);
function withValueAt(root, path, value) {
  const [step = "", ...rest] = path.split("/");
  const inner = rest.length > 0 ? withValueAt(valueAt(root, step), rest.join("/"), value) : value;
  return Object.assign(Array.isArray(root) ? [...root] : { ...root }, { [step]: inner });
}
var asList = (value) => Array.isArray(value) ? value : [];
var pick = (record, keep) => Object.fromEntries(Object.entries(record).filter(([key, value]) => keep(key, value)));
var fingerprint = (value) => JSON.stringify(
  value,
  (_, inner) => inner?.constructor === Object ? Object.fromEntries(Object.entries(inner).sort()) : inner
);
var same = (a, b) => fingerprint(a) === fingerprint(b);
function mergeLists(base, mine, theirs) {
  const [inBase, inMine, inTheirs] = [base, mine, theirs].map((list) => new Set(asList(list).map(fingerprint)));
  const merged = asList(mine).filter((entry) => inTheirs?.has(fingerprint(entry)) || !inBase?.has(fingerprint(entry)));
  for (const [index, entry] of asList(theirs).entries()) {
    if (!inBase?.has(fingerprint(entry)) && !inMine?.has(fingerprint(entry))) merged.splice(index, 0, entry);
  }
  return merged;
}
function mergeModels(...sides) {
  const names = (side) => asList(side).map(({ match }) => match);
  return mergeLists(names(sides[0]), names(sides[1]), names(sides[2])).map((name) => {
    const [base = {}, mine, theirs] = sides.map((side) => asList(side).find(({ match }) => match === name));
    if (!mine || !theirs) return { ...mine, ...theirs };
    const keptByMe = pick(theirs, (key) => key in mine || !(key in base));
    return { ...keptByMe, ...pick(mine, (key, value) => !same(value, base[key])) };
  });
}
var isSet = (field) => field?.type === "array" && !["command", "models"].includes(field["x-form"].widget ?? "");

// configform/page/draft.ts
var untouched = { edits: {}, base: {}, typing: {}, errors: {}, message: void 0, phase: "editing" };
var typingPauseMs = 250;
var shownValues = ({ saved, edits }) => ({ ...saved?.values, ...edits });
function unsavedValues(state) {
  let values = shownValues(state);
  for (const [path, text] of Object.entries(state.typing)) {
    if (text.trim()) values = withValueAt(values, path, [...asList(valueAt(values, path)), text.trim()]);
  }
  return pick(values, (key, value) => !same(value, state.saved?.values[key]));
}
var inConflict = ({ saved, base }, key) => key in base && !same(base[key], saved?.values[key]);
var storageKey = "repeat-guard-draft";
function withStorage(use) {
  try {
    return use(window.sessionStorage);
  } catch {
    return void 0;
  }
}
var Draft = class extends Observable {
  #ask;
  #loads = 0;
  #checkTimer;
  constructor(ask) {
    super({ ...untouched, remarks: {}, ...withStorage((storage) => JSON.parse(storage.getItem(storageKey) ?? "{}")) });
    this.#ask = ask;
    this.subscribe(() => {
      const { saved, edits, base, typing } = this.state;
      withStorage((storage) => storage.setItem(storageKey, JSON.stringify({ saved, edits, base, typing })));
    });
    if (this.state.saved) this.#checkSoon();
  }
  async load() {
    const load = ++this.#loads;
    const saved = await this.#ask("values", {});
    if (load !== this.#loads || this.state.phase === "saving" || same(saved, this.state.saved)) return;
    this.#follow(saved);
    this.#checkSoon();
  }
  edit(path, value) {
    const key = keyOf(path);
    const { saved, edits, base, errors } = this.state;
    this.#keepEdits(
      { ...edits, [key]: withValueAt(shownValues(this.state), path, value)[key] },
      { [key]: saved?.values[key], ...base }
    );
    this.#touch({ errors: pick(errors, (other) => !isWithin(other, path)) });
  }
  /** Edits, and drops any text half typed within the old value. */
  replace(path, value) {
    this.update({ typing: pick(this.state.typing, (other) => !isWithin(other, path)) });
    this.edit(path, value);
  }
  type(path, text) {
    this.#touch({ typing: { ...this.state.typing, [path]: text } });
  }
  /** Adds entries to a list and lets the engine merge duplicates. Resolves to whether there were any. */
  async add(path, entries) {
    const list = () => asList(valueAt(shownValues(this.state), path));
    const wanted = list().length + entries.length;
    const longer = [.../* @__PURE__ */ new Set([...list(), ...entries])];
    this.replace(path, longer);
    const key = keyOf(path);
    const checked = await this.#ask("validate", { values: { [key]: shownValues(this.state)[key] } }).catch(() => {
    });
    const tidied = valueAt(checked?.values, path);
    if (tidied && same(list(), longer)) this.edit(path, tidied);
    return list().length < wanted;
  }
  /** Settles a conflict in favour of `value`. */
  settle(key, value) {
    this.update({ base: pick(this.state.base, (other) => other !== key) });
    this.edit(key, value);
  }
  discard() {
    this.#touch(untouched);
  }
  forgetRefusal() {
    if (this.state.phase === "refused") this.#touch({});
  }
  async save(replaceBroken) {
    const { saved: before, base } = this.state;
    const values = unsavedValues(this.state);
    const sentBase = { ...pick(before?.values ?? {}, (key) => key in values), ...base };
    this.update({ edits: values, base: sentBase, typing: {}, phase: "saving", message: void 0 });
    try {
      const { saved, errors, conflicts, problem, note, ...stored } = await this.#ask("save", {
        values,
        base: sentBase,
        replaceBroken
      });
      this.#loads++;
      if (saved) {
        const edits = pick(this.state.edits, (key, value) => !same(value, values[key]));
        this.update({ saved: stored, errors, message: note, phase: "saved" });
        this.#checkSoon();
        return this.#keepEdits(edits, stored.values);
      }
      this.#follow(stored);
      const merged = conflicts.length > 0 && !conflicts.some((key) => inConflict(this.state, key));
      if (merged && !same(before?.values, stored.values)) return this.save(replaceBroken);
      this.update({ errors, message: problem, phase: "refused" });
    } catch (failure) {
      this.update({ message: failureText(failure), phase: "refused" });
    }
  }
  /** Takes in changes made elsewhere. In a list of the kind that allows it, both sides' changes are kept. */
  #follow(saved) {
    for (const key of new Set(Object.keys(this.state.typing).map(keyOf))) {
      if (isSet(this.state.schema?.properties[key]) || same(saved.values[key], this.state.saved?.values[key])) continue;
      this.replace(key, unsavedValues(this.state)[key] ?? shownValues(this.state)[key]);
    }
    const [edits, base] = [{ ...this.state.edits }, { ...this.state.base }];
    for (const key of Object.keys(edits).filter((key2) => isSet(this.state.schema?.properties[key2]))) {
      edits[key] = mergeLists(base[key], edits[key], saved.values[key]);
      base[key] = saved.values[key];
    }
    this.update({ saved, ...this.state.phase === "saved" && { phase: "editing", message: void 0 } });
    this.#keepEdits(edits, base);
  }
  #keepEdits(all, base) {
    const edits = pick(all, (key, value) => !same(value, this.state.saved?.values[key]));
    this.update({ edits, base: pick(base, (key) => key in edits) });
  }
  #touch(change) {
    this.update({ ...change, message: void 0, phase: this.state.phase === "saving" ? "saving" : "editing" });
    this.#checkSoon();
  }
  /** Errors are always those of the values now shown, so that none outlasts its cause. */
  #checkSoon() {
    window.clearTimeout(this.#checkTimer);
    this.#checkTimer = window.setTimeout(async () => {
      const values = unsavedValues(this.state);
      const checked = await this.#ask("validate", { values }).catch(() => {
      });
      if (checked && same(values, unsavedValues(this.state))) {
        this.update({ errors: checked.errors, remarks: checked.remarks });
      }
    }, typingPauseMs);
  }
};

// configform/page/section.tsx
var React16 = __toESM(require("react"), 1);

// configform/page/chart.tsx
var React6 = __toESM(require("react"), 1);
var chartDays = 14;
function lastDays() {
  const now = /* @__PURE__ */ new Date();
  return Array.from(
    { length: chartDays + 1 },
    (_, index) => new Date(now.getFullYear(), now.getMonth(), now.getDate() + index + 1 - chartDays).toISOString()
  );
}
var percent = (part, whole) => `${Math.floor(100 * part / whole)}%`;
function Chart({ days }) {
  const { say, language } = usePage();
  const highest = Math.max(...days.map((day) => day.times));
  if (highest <= 0) return null;
  const recovered = days.reduce((sum, day) => sum + day.recovered, 0);
  const known = days.reduce((sum, day) => sum + day.known, 0);
  const [share, part, whole] = [percent(recovered, known), formatNumber(recovered), formatNumber(known)];
  return /* @__PURE__ */ React6.createElement("figure", { className: "rg-card", "data-testid": "chart" }, /* @__PURE__ */ React6.createElement("figcaption", { className: "rg-line rg-wrap" }, /* @__PURE__ */ React6.createElement("span", null, say({ en: `Cuts in the last ${days.length} days`, zh: `最近 ${days.length} 天的打断` })), /* @__PURE__ */ React6.createElement("span", { className: "rg-help rg-legend" }, known > 0 && say({
    en: `${share} did not loop again (${part} of ${whole} known)`,
    zh: `${share} 没有再循环（已知结果的 ${whole} 次中有 ${part} 次）`
  }))), /* @__PURE__ */ React6.createElement("div", { className: "rg-days" }, days.map(({ start, times, recovered: recovered2 }) => {
    const date = new Date(start).toLocaleDateString(language, { month: "numeric", day: "numeric" });
    const detail = say({
      en: `${date}: ${times} cut, ${recovered2} did not loop again`,
      zh: `${date}：打断 ${times} 次，其中 ${recovered2} 次没有再循环`
    });
    return /* @__PURE__ */ React6.createElement("div", { key: start, role: "img", "aria-label": detail, title: detail }, times > 0 && times, /* @__PURE__ */ React6.createElement("span", { className: "rg-bar", style: { height: `${48 * times / highest}px` } }, /* @__PURE__ */ React6.createElement("span", { style: { height: percent(recovered2, times || 1) } })), /* @__PURE__ */ React6.createElement("span", { className: "rg-date" }, date));
  })));
}
function OutcomeTable({ heading, rows }) {
  const { say } = usePage();
  if (rows.length === 0) return null;
  const columns = [
    heading,
    { en: "Times", zh: "次数" },
    { en: "Went on to work", zh: "已继续工作" },
    { en: "Answered", zh: "已作答" },
    { en: "Failed", zh: "失败" },
    { en: "Extra requests", zh: "额外请求" }
  ];
  return /* @__PURE__ */ React6.createElement("table", { className: "rg-table", "aria-label": say(heading) }, /* @__PURE__ */ React6.createElement("thead", null, /* @__PURE__ */ React6.createElement("tr", null, columns.map((name) => /* @__PURE__ */ React6.createElement("th", { key: name.en, scope: "col" }, say(name))))), /* @__PURE__ */ React6.createElement("tbody", null, rows.map(({ id, name, times, worked, answered, failed, requests }) => /* @__PURE__ */ React6.createElement("tr", { key: id }, /* @__PURE__ */ React6.createElement("th", { scope: "row" }, say(name)), [times, worked, answered, failed, requests].map((count, column) => /* @__PURE__ */ React6.createElement("td", { key: column }, formatNumber(count)))))));
}

// configform/page/form.tsx
var React11 = __toESM(require("react"), 1);

// configform/page/field.tsx
var React9 = __toESM(require("react"), 1);

// configform/page/command.tsx
var React7 = __toESM(require("react"), 1);
function CommandControl({ path, schema, value, labelling }) {
  const { draft, say } = usePage();
  const { errors } = useObserved(draft);
  const [program = "", ...args] = asList(value);
  const [appended, setAppended] = React7.useState();
  const { placeholder } = schema["x-form"];
  const edit = (words) => draft.edit(path, words.length === 1 && !words[0] ? [] : words);
  const faults = [program, ...args].flatMap((_, index) => errors[`${path}/${index}`] ?? []);
  return /* @__PURE__ */ React7.createElement("div", { className: "rg-stack" }, /* @__PURE__ */ React7.createElement(
    "input",
    {
      ...labelling,
      className: "rg-input rg-code",
      "aria-invalid": labelling["aria-invalid"] || faults.length > 0,
      value: program,
      placeholder: say({ en: "Program", zh: "程序" }),
      spellCheck: false,
      onChange: (event) => edit(wholeCommand(event.target.value) ?? [event.target.value, ...args])
    }
  ), args.map((argument, index) => {
    const name = { en: `Argument ${index + 1}`, zh: `参数 ${index + 1}` };
    return /* @__PURE__ */ React7.createElement("div", { key: index, className: "rg-line" }, /* @__PURE__ */ React7.createElement(
      "textarea",
      {
        className: "rg-input rg-code",
        rows: 1,
        "aria-label": say(name),
        placeholder: say(name),
        autoFocus: index === appended,
        value: argument,
        spellCheck: false,
        onChange: (event) => edit([program, ...args.with(index, event.target.value)])
      }
    ), /* @__PURE__ */ React7.createElement(
      IconButton,
      {
        icon: "cross",
        text: { en: `Remove argument ${index + 1}`, zh: `移除参数 ${index + 1}` },
        act: () => {
          edit([program, ...args.toSpliced(index, 1)]);
          if (index === args.length - 1) document.getElementById(labelling.id)?.focus();
        }
      }
    ));
  }), !program && placeholder && /* @__PURE__ */ React7.createElement("p", { className: "rg-help" }, say({ en: "Or paste a whole list, such as ", zh: "也可以粘贴整个列表，例如 " }), /* @__PURE__ */ React7.createElement("code", null, say(placeholder))), faults[0] && /* @__PURE__ */ React7.createElement("p", { className: "rg-error" }, say(faults[0])), /* @__PURE__ */ React7.createElement(
    Button,
    {
      text: { en: "Add an argument", zh: "添加参数" },
      className: "rg-link",
      act: () => {
        setAppended(args.length);
        edit([program, ...args, ""]);
      }
    }
  ));
}
function wholeCommand(text) {
  try {
    const parsed = JSON.parse(text);
    return Array.isArray(parsed) && parsed.every((word) => typeof word === "string") ? parsed : void 0;
  } catch {
    return void 0;
  }
}

// configform/page/list.tsx
var React8 = __toESM(require("react"), 1);
var shownRemarks = 3;
function ListControl({ path, schema, value, labelling }) {
  const { draft, say } = usePage();
  const state = useObserved(draft);
  const [merged, setMerged] = React8.useState(false);
  const input = React8.useRef(null);
  const list = asList(value);
  const typed = state.typing[path] ?? "";
  const { widget, placeholder } = schema["x-form"];
  async function add(text) {
    const entries = text.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
    if (entries.length > 0) setMerged(await draft.add(path, entries));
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
  function remove(entries, toInput = entries.length === list.length) {
    const rest = list.filter((entry) => !entries.includes(entry));
    draft.edit(path, rest);
    setMerged(false);
    if (toInput) input.current?.focus();
  }
  const faults = [...list, typed].flatMap((_, index) => state.errors[`${path}/${index}`] ?? []);
  const faulty = list.filter((_, index) => state.errors[`${path}/${index}`]);
  const stored = new Set(asList(valueAt(state.saved?.values, path)));
  const added = list.filter((entry) => !stored.has(entry));
  const unpunctuated = list.filter(
    (entry) => widget === "phrases" && /[\p{L}\p{N}]$/u.test(entry) && !faulty.includes(entry)
  );
  return /* @__PURE__ */ React8.createElement("div", { className: "rg-list" }, list.length > 0 && /* @__PURE__ */ React8.createElement(Chips, { entries: list, added, faulty, remove: (entry) => remove([entry]) }), /* @__PURE__ */ React8.createElement("div", { className: "rg-line" }, /* @__PURE__ */ React8.createElement(
    "input",
    {
      ...labelling,
      ref: input,
      className: "rg-input",
      "aria-invalid": labelling["aria-invalid"] || faults.length > 0,
      value: typed,
      placeholder: placeholder && say(placeholder),
      autoComplete: "off",
      onChange: (event) => {
        setMerged(false);
        draft.type(path, event.target.value);
      },
      onKeyDown: addOnEnter,
      onPaste: addPastedLines
    }
  ), /* @__PURE__ */ React8.createElement(Button, { text: { en: "Add", zh: "添加" }, act: () => add(typed) })), /* @__PURE__ */ React8.createElement("div", { className: "rg-hints", role: "status" }, faults.slice(0, shownRemarks).map((fault, index) => /* @__PURE__ */ React8.createElement("p", { key: index, className: "rg-error" }, say(fault))), faulty.length > 1 && /* @__PURE__ */ React8.createElement(
    Button,
    {
      text: { en: `Remove the ${faulty.length} marked entries`, zh: `移除标出的 ${faulty.length} 项` },
      className: "rg-link",
      act: () => remove(faulty, true)
    }
  ), merged && state.phase === "editing" && /* @__PURE__ */ React8.createElement("p", { className: "rg-help" }, say({ en: "Duplicates were merged.", zh: "重复的条目已合并。" })), unpunctuated.slice(-shownRemarks).map((phrase) => {
    const example = phrase + (/\p{Script=Han}$/u.test(phrase) ? "。" : ".");
    return /* @__PURE__ */ React8.createElement("p", { key: phrase, className: "rg-notice" }, say({
      en: `“${phrase}” has no closing punctuation, so it will not match “${example}”.`,
      zh: `“${phrase}”末尾没有标点，因此不会匹配“${example}”。`
    }));
  })));
}
function Chips({ entries, added, faulty, remove }) {
  const [focused, setFocused] = React8.useState(0);
  const element = React8.useRef(null);
  const focus = (index) => element.current?.querySelectorAll("button")[index]?.focus();
  const [newest, firstFaulty] = [added.at(-1), faulty[0]];
  const lengthSeen = React8.useRef(0);
  React8.useEffect(() => {
    if (newest && entries.length > lengthSeen.current) reveal(element.current, "[data-added]", -1);
    lengthSeen.current = entries.length;
  }, [newest, entries.length]);
  React8.useEffect(() => {
    if (firstFaulty) reveal(element.current, "[data-faulty]", 0);
  }, [firstFaulty]);
  function removeAt(index) {
    focus(index + 1 < entries.length ? index + 1 : index - 1);
    remove(entries[index]);
  }
  function onKey(event, index) {
    const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: entries.length - 1 }[event.key];
    if (target === void 0 && !["Delete", "Backspace", "Enter"].includes(event.key)) return;
    event.preventDefault();
    if (target !== void 0) focus(target);
    else if (!event.repeat) removeAt(index);
  }
  return /* @__PURE__ */ React8.createElement("ul", { className: "rg-chips", ref: element }, entries.map((entry, index) => /* @__PURE__ */ React8.createElement(
    "li",
    {
      key: entry,
      "data-added": added.includes(entry) || void 0,
      "data-faulty": faulty.includes(entry) || void 0,
      onPointerUp: () => window.getSelection()?.isCollapsed && focus(index)
    },
    /* @__PURE__ */ React8.createElement("span", null, entry),
    /* @__PURE__ */ React8.createElement(
      IconButton,
      {
        icon: "cross",
        text: { en: `Remove ${entry}`, zh: `移除 ${entry}` },
        tabIndex: index === Math.min(focused, entries.length - 1) ? 0 : -1,
        onFocus: () => setFocused(index),
        onKeyDown: (event) => onKey(event, index),
        act: () => removeAt(index)
      }
    )
  )));
}
function reveal(box, selector, at) {
  const chip = [...box?.querySelectorAll(selector) ?? []].at(at);
  if (box && chip) box.scrollTop = chip.offsetTop - (box.clientHeight - chip.offsetHeight) / 2;
}

// configform/page/field.tsx
function Field({ path, schema, tools, Control = PlainControl }) {
  const page = usePage();
  const { draft, say } = page;
  const state = useObserved(draft);
  const id = React9.useId();
  const { label, help, widget } = schema["x-form"];
  const value = valueAt(shownValues(state), path);
  const [error, remark] = [state.errors[path], state.remarks[path]];
  const conflict = inConflict(state, path);
  const theirs = state.saved?.values[path];
  const changed = !same(value, schema.default) || state.typing[path];
  const wide = schema.type === "array" || schema.type === "string" && !schema.enum;
  const labelling = { id, "aria-describedby": `${id}-help ${id}-fault`, "aria-invalid": !!error || conflict };
  const link = (text, act, spoken) => /* @__PURE__ */ React9.createElement(
    Button,
    {
      text,
      className: "rg-link",
      "aria-label": spoken && say(spoken),
      act: () => {
        act();
        document.getElementById(id)?.focus();
      }
    }
  );
  return /* @__PURE__ */ React9.createElement("div", { className: wide ? "rg-field rg-wide" : "rg-field", "data-testid": `setting-${path}` }, /* @__PURE__ */ React9.createElement("div", null, /* @__PURE__ */ React9.createElement("div", { className: "rg-label" }, widget === "models" ? /* @__PURE__ */ React9.createElement("span", null, say(label)) : /* @__PURE__ */ React9.createElement("label", { htmlFor: id }, say(label)), tools ?? (changed && link({ en: "Use default", zh: "恢复默认" }, () => draft.replace(path, schema.default), {
    en: `Use default for ${label.en}`,
    zh: `恢复默认：${label.zh}`
  }))), /* @__PURE__ */ React9.createElement("p", { className: "rg-help", id: `${id}-help` }, say(help))), /* @__PURE__ */ React9.createElement(Control, { path, schema, value, labelling }), /* @__PURE__ */ React9.createElement("div", { className: "rg-fault", id: `${id}-fault` }, error && /* @__PURE__ */ React9.createElement("p", { className: "rg-error" }, say(error)), remark?.text.en && /* @__PURE__ */ React9.createElement("p", { className: remark.warns ? "rg-notice" : "rg-help" }, say(remark.text)), conflict && /* @__PURE__ */ React9.createElement("div", { className: "rg-notice" }, /* @__PURE__ */ React9.createElement("p", null, say({
    en: "While you were editing, this was changed elsewhere to: ",
    zh: "在你编辑期间，这一项已在别处改为："
  }), describe(theirs, schema, page)), widget === "models" && link(
    { en: "Keep both", zh: "两者都保留" },
    () => draft.settle(path, mergeModels(state.base[path], value, theirs))
  ), link({ en: "Keep mine", zh: "保留我的" }, () => draft.settle(path, value)), link({ en: "Use theirs", zh: "采用别处的" }, () => draft.replace(path, theirs)))));
}
function describe(value, schema, { say }) {
  if (typeof value === "boolean") return say(value ? { en: "on", zh: "开" } : { en: "off", zh: "关" });
  if (Array.isArray(value)) return JSON.stringify(value);
  const option = schema["x-form"].options?.[String(value)];
  return option ? say(option) : String(value) || say({ en: "(empty)", zh: "（空）" });
}
function PlainControl(props) {
  const { path, schema, value, labelling } = props;
  const { draft, say } = usePage();
  const { widget, placeholder, options } = schema["x-form"];
  const edit = (next) => draft.edit(path, next);
  if (widget === "command") return /* @__PURE__ */ React9.createElement(CommandControl, { ...props });
  if (schema.type === "array") return /* @__PURE__ */ React9.createElement(ListControl, { ...props });
  if (schema.type === "integer") return /* @__PURE__ */ React9.createElement(NumberControl, { ...props });
  if (schema.type === "boolean") {
    const on = value === true;
    return /* @__PURE__ */ React9.createElement(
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
  if (schema.enum) {
    const choices = schema.enum.map((id) => ({ id, name: options?.[id] ?? { en: id, zh: id } }));
    return /* @__PURE__ */ React9.createElement(Select, { ...labelling, value: String(value), choices, choose: edit });
  }
  const asText = {
    ...labelling,
    className: "rg-input",
    value: String(value ?? ""),
    placeholder: placeholder && say(placeholder),
    onChange: (event) => edit(event.target.value)
  };
  return widget === "multiline" ? /* @__PURE__ */ React9.createElement("textarea", { ...asText, rows: 3 }) : /* @__PURE__ */ React9.createElement("input", { ...asText });
}
function NumberControl({ path, schema: { minimum = 0, maximum = Infinity }, value, labelling }) {
  const { draft } = usePage();
  function read(typed) {
    const text = typed.normalize("NFKC");
    draft.edit(path, /^(0|[1-9]\d{0,14})$/.test(text) ? Number(text) : typed);
  }
  function step(event) {
    const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!by || event.nativeEvent.isComposing) return;
    event.preventDefault();
    draft.edit(path, Math.min(maximum, Math.max(minimum, Math.trunc(Number(value) || 0) + by)));
  }
  return /* @__PURE__ */ React9.createElement(
    "input",
    {
      ...labelling,
      className: "rg-input rg-number",
      role: "spinbutton",
      inputMode: "numeric",
      autoComplete: "off",
      "aria-valuemin": minimum,
      "aria-valuemax": maximum,
      "aria-valuenow": typeof value === "number" ? value : void 0,
      value: String(value),
      onChange: (event) => read(event.target.value),
      onKeyDown: step
    }
  );
}

// configform/page/models.tsx
var React10 = __toESM(require("react"), 1);
function ModelsControl({ path, schema, value, labelling }) {
  const { draft } = usePage();
  const entries = asList(value);
  const element = React10.useRef(null);
  const { properties = {}, required = [] } = schema.items ?? {};
  const fields = Object.entries(properties).map(
    ([key, own]) => [key, draft.state.schema?.properties[key] ?? own]
  );
  function rearrange(change, focus) {
    draft.replace(path, change(asList(unsavedValues(draft.state)[path] ?? entries)));
    window.requestAnimationFrame(() => element.current?.querySelector(focus)?.focus());
  }
  const card = (index) => `:scope > :nth-child(${index + 1})`;
  const mover = (index, to, icon) => ({
    icon,
    "aria-disabled": !entries[to],
    act: () => entries[to] && rearrange(
      (all) => all.toSpliced(index, 1).toSpliced(to, 0, all[index]),
      `${card(to)} button:has(.rg-${icon})`
    )
  });
  return /* @__PURE__ */ React10.createElement("div", { className: "rg-stack", ref: element }, entries.map((_, index) => /* @__PURE__ */ React10.createElement(ModelEntry, { key: index, path: `${path}/${index}`, fields, required }, /* @__PURE__ */ React10.createElement("span", { className: "rg-tools" }, /* @__PURE__ */ React10.createElement(IconButton, { ...mover(index, index - 1, "up"), text: { en: "Move up", zh: "上移" } }), /* @__PURE__ */ React10.createElement(IconButton, { ...mover(index, index + 1, "down"), text: { en: "Move down", zh: "下移" } }), /* @__PURE__ */ React10.createElement(
    IconButton,
    {
      icon: "cross",
      text: { en: "Remove this model", zh: "移除这个模型" },
      act: () => rearrange((all) => all.toSpliced(index, 1), ":scope > .rg-line select")
    }
  )))), /* @__PURE__ */ React10.createElement(
    ChooseAndAdd,
    {
      id: labelling.id,
      prompt: { en: "Choose a model", zh: "选择模型" },
      choices: [
        ...modelChoices(draft.state.saved?.models),
        { id: "", name: { en: "Another name, or a pattern", zh: "其他名称或通配模式" } }
      ],
      action: { en: "Add a model", zh: "添加模型" },
      add: (match) => rearrange((all) => [...all, { match }], `${card(entries.length)} input`)
    }
  ));
}
function ModelEntry({ path, fields, required, children: tools }) {
  const { draft, say } = usePage();
  const values = shownValues(useObserved(draft));
  const entry = valueAt(values, path);
  const id = React10.useId();
  const unset = fields.filter(([key]) => !(key in entry));
  function remove(key) {
    draft.replace(`${path}/${key}`, void 0);
    draft.edit(
      path,
      pick(entry, (other) => other !== key)
    );
    document.getElementById(id)?.focus();
  }
  const removal = (key, { label }) => /* @__PURE__ */ React10.createElement(
    Button,
    {
      text: { en: "Remove", zh: "移除" },
      className: "rg-link",
      "aria-label": say({ en: `Remove the setting ${label.en}`, zh: `移除设置：${label.zh}` }),
      act: () => remove(key)
    }
  );
  return /* @__PURE__ */ React10.createElement("div", { className: "rg-card rg-model", "data-testid": "model-entry" }, fields.map(
    ([key, field]) => key in entry && /* @__PURE__ */ React10.createElement(
      Field,
      {
        key,
        path: `${path}/${key}`,
        schema: field,
        tools: required.includes(key) ? tools : removal(key, field["x-form"])
      }
    )
  ), /* @__PURE__ */ React10.createElement(
    ChooseAndAdd,
    {
      id,
      prompt: { en: "Choose a setting", zh: "选择一项设置" },
      choices: unset.map(([id2, field]) => ({ id: id2, name: field["x-form"].label })),
      action: { en: "Add setting", zh: "添加设置" },
      add: (key) => draft.edit(`${path}/${key}`, values[key])
    }
  ));
}
function ChooseAndAdd({ id, prompt, choices, action, add }) {
  const { say } = usePage();
  const [picked, setPicked] = React10.useState();
  const chosen = (choices.find((choice) => choice.id === picked) ?? choices[0])?.id;
  if (chosen === void 0) return null;
  return /* @__PURE__ */ React10.createElement("div", { className: "rg-line rg-start" }, /* @__PURE__ */ React10.createElement(Select, { id, "aria-label": say(prompt), value: chosen, choose: setPicked, choices }), /* @__PURE__ */ React10.createElement(Button, { text: action, act: () => add(chosen) }));
}

// configform/page/form.tsx
function Form({ schema }) {
  const { draft, say } = usePage();
  const { refresh } = React11.useContext(Live);
  const state = useObserved(draft);
  const element = React11.useRef(null);
  const presetsId = React11.useId();
  useWhenMended(() => draft.forgetRefusal());
  React11.useEffect(() => {
    if (state.phase === "refused") revealFaults(element.current);
  }, [state.phase]);
  if (!state.saved) return null;
  const values = shownValues(state);
  const inGroup = (id) => Object.entries(schema.properties).filter(([, field]) => field["x-form"].group === id);
  const fields = (id) => inGroup(id).map(([key, field]) => /* @__PURE__ */ React11.createElement(
    Field,
    {
      key,
      path: key,
      schema: field,
      Control: field["x-form"].widget === "models" ? ModelsControl : void 0
    }
  ));
  const dirty = Object.keys(unsavedValues(state)).length > 0;
  async function save(replaceBroken) {
    if (state.phase === "saving" || !(dirty || replaceBroken)) return;
    await draft.save(replaceBroken);
    refresh();
  }
  function choose(preset) {
    for (const [key, value] of Object.entries(preset)) draft.settle(key, value);
    const edited = Object.keys(unsavedValues(draft.state));
    if (edited.length > 0 && edited.every((key) => key in preset)) draft.save(false).then(refresh);
  }
  function submit(event) {
    event.preventDefault();
    save(false);
  }
  const { message, bad } = saveStatus(state, dirty);
  return (
    // noValidate: the engine judges values, and words its messages in dsh's language and not the browser's.
    /* @__PURE__ */ React11.createElement("form", { ref: element, "aria-label": say(productName), noValidate: true, onSubmit: submit }, /* @__PURE__ */ React11.createElement("fieldset", { className: "rg-field", "aria-labelledby": presetsId }, /* @__PURE__ */ React11.createElement("span", { id: presetsId }, say({ en: "What to guard", zh: "守护范围" })), /* @__PURE__ */ React11.createElement("div", { className: "rg-line" }, schema["x-presets"].map(({ label, values: preset }) => /* @__PURE__ */ React11.createElement(
      Button,
      {
        key: label.en,
        text: label,
        "aria-pressed": same(values, { ...values, ...preset }),
        act: () => choose(preset)
      }
    )))), fields(), schema["x-groups"].map(({ id, label }) => {
      const changed = inGroup(id).filter(([key, field]) => !same(values[key], field.default)).length;
      return /* @__PURE__ */ React11.createElement("details", { key: id, className: "rg-group" }, /* @__PURE__ */ React11.createElement("summary", null, /* @__PURE__ */ React11.createElement("span", null, say(label)), changed > 0 && /* @__PURE__ */ React11.createElement("span", { className: "rg-badge" }, say({ en: `${changed} changed`, zh: `${changed} 项已修改` })), /* @__PURE__ */ React11.createElement(Icon, { name: "chevron" })), fields(id));
    }), /* @__PURE__ */ React11.createElement("div", { className: "rg-line rg-wrap rg-savebar" }, /* @__PURE__ */ React11.createElement("p", { className: bad ? "rg-error" : "rg-help", role: "status", "data-testid": "save-status" }, message && say(message)), state.saved.broken && /* @__PURE__ */ React11.createElement(
      ConfirmButton,
      {
        text: { en: "Save over the broken file", zh: "覆盖损坏的文件并保存" },
        warning: {
          en: "The file will hold only the values shown here. Whatever else is in it stops applying, and is kept in a copy beside it.",
          zh: "文件中将只保留这里显示的值。其余内容不再生效，只留在旁边的一份副本里。"
        },
        yes: { en: "Replace the file", zh: "替换文件" },
        act: () => save(true)
      }
    ), /* @__PURE__ */ React11.createElement(Button, { text: { en: "Discard", zh: "放弃修改" }, "aria-disabled": !dirty, act: () => dirty && draft.discard() }), /* @__PURE__ */ React11.createElement("button", { type: "submit", className: "rg-button rg-primary", "aria-disabled": !dirty || state.phase === "saving" }, say({ en: "Save", zh: "保存" }))))
  );
}
function saveStatus(state, dirty) {
  const { phase, message, errors, edits, saved } = state;
  if (phase === "refused" && message) return { message, bad: true };
  if (Object.keys(errors).length > 0 || Object.keys(edits).some((key) => inConflict(state, key))) {
    return { message: { en: "Not saved: see the marked settings.", zh: "未保存，请检查标出的设置。" }, bad: true };
  }
  if (dirty && saved?.broken) {
    return { message: { en: "Cannot save while the file is broken.", zh: "设置文件已损坏，无法保存。" }, bad: true };
  }
  return { message: dirty ? { en: "Unsaved changes", zh: "有未保存的修改" } : message };
}
function revealFaults(form) {
  const faulty = [...form?.querySelectorAll("[aria-invalid=true]") ?? []];
  for (const control of faulty) control.closest("details")?.setAttribute("open", "");
  faulty[0]?.focus();
  faulty[0]?.scrollIntoView({ block: "center" });
}

// configform/page/history.tsx
var React12 = __toESM(require("react"), 1);
function History({ activity, useSessions }) {
  const { ask, say } = usePage();
  const [problem, run] = useAction();
  const sessions = useSessions?.(({ byId }) => byId) ?? {};
  const titles = Object.fromEntries(activity.sessions.map((id) => [id, sessions[id]?.title ?? ""]));
  const records = formatNumber(activity.records);
  const advised = React12.useRef(/* @__PURE__ */ new Set()).current;
  for (const { subject, change } of activity.offers) if (change) advised.add(subject);
  const offers = activity.offers.filter(({ subject }) => advised.has(subject));
  return /* @__PURE__ */ React12.createElement("section", { className: "rg-section", "data-testid": "history" }, /* @__PURE__ */ React12.createElement("div", { className: "rg-line rg-wrap" }, /* @__PURE__ */ React12.createElement("h3", null, say({ en: "History", zh: "历史" })), /* @__PURE__ */ React12.createElement(
    ConfirmButton,
    {
      text: { en: "Clear history", zh: "清空历史" },
      warning: {
        en: "Every record is erased for good, with the chart and the rows in your chats. The counters and the settings stay.",
        zh: "所有记录将被永久删除，图表和对话中的提示行也会消失。计数和设置不受影响。"
      },
      yes: { en: "Erase", zh: "删除" },
      act: () => run(ask("clearHistory", {}))
    }
  )), /* @__PURE__ */ React12.createElement(Notice, { text: problem }), offers.map((offer) => /* @__PURE__ */ React12.createElement("div", { key: offer.subject, className: "rg-notice rg-info", "data-testid": "advice" }, /* @__PURE__ */ React12.createElement(OfferButton, { offer }))), /* @__PURE__ */ React12.createElement(Chart, { days: activity.days }), activity.byModel.length + activity.byRemedy.length > 0 && /* @__PURE__ */ React12.createElement("div", { className: "rg-card rg-stack" }, /* @__PURE__ */ React12.createElement(OutcomeTable, { heading: { en: "By model", zh: "按模型" }, rows: activity.byModel }), /* @__PURE__ */ React12.createElement(OutcomeTable, { heading: { en: "By remedy", zh: "按对策" }, rows: activity.byRemedy }), /* @__PURE__ */ React12.createElement("p", { className: "rg-help" }, say({
    en: `Counted from the records that are kept (${records}). An answer may be any reply, “I am stuck” included. Failed means that it happened again, or that the turn was ended.`,
    zh: `根据保留的 ${records} 条记录统计。“已作答”可以是任何回复，包括“我卡住了”；“失败”指问题再次出现，或回合被结束。`
  }))), activity.records > 0 ? /* @__PURE__ */ React12.createElement(Records, { activity, titles }) : /* @__PURE__ */ React12.createElement("p", { className: "rg-help" }, say({ en: "The history is empty.", zh: "暂无记录。" })));
}
function Records({ activity, titles }) {
  const { say } = usePage();
  const [filter, setFilter] = React12.useState({ search: "", rule: "", outcome: "" });
  const [limit, more] = useShowMore(10);
  const found = useAnswer("history", { ...filter, titles, limit });
  const search = say({ en: "Session, model, rule or text", zh: "搜索会话、模型、规则或内容" });
  const select = (key, label, all, choices) => /* @__PURE__ */ React12.createElement(
    Select,
    {
      "aria-label": say(label),
      value: filter[key],
      choices: [{ id: "", name: all }, ...choices],
      choose: (id) => setFilter({ ...filter, [key]: id })
    }
  );
  return /* @__PURE__ */ React12.createElement(React12.Fragment, null, /* @__PURE__ */ React12.createElement("div", { className: "rg-line rg-wrap rg-start" }, /* @__PURE__ */ React12.createElement(
    "input",
    {
      className: "rg-input",
      type: "search",
      "aria-label": search,
      placeholder: search,
      value: filter.search,
      onChange: (event) => setFilter({ ...filter, search: event.target.value })
    }
  ), select("rule", { en: "Rule", zh: "规则" }, { en: "All rules", zh: "全部规则" }, activity.rules), select("outcome", { en: "Outcome", zh: "结果" }, { en: "All outcomes", zh: "全部结果" }, activity.outcomes)), /* @__PURE__ */ React12.createElement("p", { className: "rg-help", role: "status", "data-testid": "matches" }, found && Object.values(filter).some(Boolean) && say({ en: `Matching records: ${found.total}`, zh: `符合条件的记录：${found.total} 条` })), /* @__PURE__ */ React12.createElement("ol", { className: "rg-entries" }, found?.entries.map((entry) => /* @__PURE__ */ React12.createElement(EntryView, { key: entry.id, entry }))), found && found.total > found.entries.length && /* @__PURE__ */ React12.createElement(Button, { ...more }));
}

// configform/page/importnotice.tsx
var React13 = __toESM(require("react"), 1);
function ImportNotice({ note: { keys, from, skipped = {} }, schema }) {
  const { ask, say } = usePage();
  const [dismissed, setDismissed] = React13.useState(false);
  if (dismissed) return null;
  const label = (path) => say(schema.properties[keyOf(path)]?.["x-form"].label ?? { en: path, zh: path });
  function dismiss() {
    setDismissed(true);
    ask("dismissImport", {}).catch(() => {
    });
  }
  return /* @__PURE__ */ React13.createElement("div", { className: "rg-notice rg-info rg-line", "data-testid": "import-notice" }, /* @__PURE__ */ React13.createElement("div", null, keys.length > 0 && /* @__PURE__ */ React13.createElement("p", null, say({
    en: `Imported from the npm plugin dsh-repeat-guard: ${keys.map(label).join(", ")}. Its file, ${from}, is untouched.`,
    zh: `已从 npm 插件 dsh-repeat-guard 导入：${keys.map(label).join("、")}。它的文件 ${from} 未作改动。`
  })), Object.entries(skipped).map(([path, fault]) => /* @__PURE__ */ React13.createElement("p", { key: path }, say({ en: `Left out of ${label(path)}: ${fault.en}`, zh: `“${label(path)}”中未能导入：${fault.zh}` })))), /* @__PURE__ */ React13.createElement(Button, { text: { en: "Dismiss", zh: "知道了" }, className: "rg-link", act: dismiss }));
}

// configform/page/pastsessions.tsx
var React14 = __toESM(require("react"), 1);
function PastSessions() {
  const { ask, say } = usePage();
  const [problem, run] = useAction();
  const scan = useAnswer("scan", {});
  const { running, done = 0, total = 0 } = scan ?? {};
  const progress = say(
    total > 0 ? { en: `Read ${done} of ${total} sessions`, zh: `已读取 ${done} / ${total} 个会话` } : { en: "Looking for sessions…", zh: "正在查找会话…" }
  );
  return /* @__PURE__ */ React14.createElement("section", { className: "rg-section", "data-testid": "past-sessions" }, /* @__PURE__ */ React14.createElement("div", { className: "rg-line rg-wrap" }, /* @__PURE__ */ React14.createElement("h3", null, say({ en: "Past sessions", zh: "过往会话" })), /* @__PURE__ */ React14.createElement(
    Button,
    {
      text: running ? { en: "Stop", zh: "停止" } : { en: "Check my past sessions", zh: "检查我的过往会话" },
      act: () => run(ask(running ? "stopScan" : "startScan", {}))
    }
  )), /* @__PURE__ */ React14.createElement("p", { className: "rg-help", role: "status" }, running ? progress : say({
    en: "Reads the sessions that dsh keeps on this computer, and shows where they spun. It changes nothing and sends nothing.",
    zh: "读取 dsh 保存在本机的会话，看看哪些地方在原地打转。不会改动或发送任何内容。"
  })), running && /* @__PURE__ */ React14.createElement("progress", { "aria-label": progress, value: total ? done : void 0, max: total }), /* @__PURE__ */ React14.createElement(Notice, { text: problem }), scan?.report && /* @__PURE__ */ React14.createElement(Report, { report: scan.report }));
}
function duration(ms) {
  const [seconds, minutes] = [Math.round(ms / 1e3), Math.round(ms / 6e4)];
  if (seconds < 120) return { en: `${seconds} s`, zh: `${seconds} 秒` };
  const hours = (minutes / 60).toFixed(1);
  return minutes < 120 ? { en: `${minutes} min`, zh: `${minutes} 分钟` } : { en: `${hours} h`, zh: `${hours} 小时` };
}
function Report({ report }) {
  const { say, language } = usePage();
  const waste = ({ loopChars, loopCalls, loopMs }) => [
    { id: "chars", name: { en: "Characters in loops", zh: "循环中的字符" }, value: formatNumber(loopChars) },
    { id: "calls", name: { en: "Wasted calls", zh: "浪费的调用" }, value: formatNumber(loopCalls) },
    { id: "time", name: { en: "Time lost", zh: "浪费的时间" }, value: say(duration(loopMs)) }
  ];
  const sessions = {
    id: "sessions",
    name: { en: "Sessions read", zh: "读取的会话" },
    value: formatNumber(report.sessions)
  };
  return /* @__PURE__ */ React14.createElement("div", { className: "rg-card rg-stack" }, /* @__PURE__ */ React14.createElement(Figures, { figures: [sessions, ...waste(report)] }), report.problems.map((problem) => /* @__PURE__ */ React14.createElement(Notice, { key: problem.en, text: problem })), report.sessions > 0 && /* @__PURE__ */ React14.createElement("h4", null, say(
    report.worst.length > 0 ? { en: "Worst sessions", zh: "最严重的会话" } : { en: "Nothing spun in these sessions.", zh: "这些会话中没有发现原地打转。" }
  )), report.worst.map((session, rank) => /* @__PURE__ */ React14.createElement("div", { key: rank, "data-testid": "worst-session" }, /* @__PURE__ */ React14.createElement("p", null, session.title || session.id), /* @__PURE__ */ React14.createElement("p", { className: "rg-reason rg-facts" }, /* @__PURE__ */ React14.createElement("span", null, say({ en: `Findings ${session.findings}`, zh: `发现的问题 ${session.findings}` })), waste(session).map(
    ({ id, name, value }) => !value.startsWith("0") && /* @__PURE__ */ React14.createElement("span", { key: id }, `${say(name)} ${value}`)
  )), /* @__PURE__ */ React14.createElement("p", { className: "rg-help rg-facts" }, session.time && /* @__PURE__ */ React14.createElement("time", { dateTime: session.time }, formatTime(session.time, language)), /* @__PURE__ */ React14.createElement("span", null, /* @__PURE__ */ React14.createElement("code", null, session.id))))), report.phrases.length > 0 && /* @__PURE__ */ React14.createElement("h4", null, say({ en: "Suggested phrases", zh: "建议添加的短句" })), report.phrases.map((offer) => /* @__PURE__ */ React14.createElement(OfferButton, { key: offer.subject, offer })));
}

// configform/page/tryit.tsx
var React15 = __toESM(require("react"), 1);
var sample = new Observable({ text: "", model: "", part: "reasoning", context: "" });
var parts = [
  { id: "reasoning", name: { en: "Reasoning", zh: "思考" } },
  { id: "finished", name: { en: "A finished reply", zh: "已结束的回复" } },
  { id: "answer", name: { en: "Text before a call", zh: "调用前的文字" } },
  { id: "arguments", name: { en: "Tool arguments", zh: "工具参数" } }
];
function TryIt() {
  const { ask, draft, say } = usePage();
  const troubles = React15.useContext(Live).troubles.join();
  const [state, asked] = [useObserved(draft), useObserved(sample)];
  const [trial, setTrial] = React15.useState();
  const id = React15.useId();
  React15.useEffect(() => {
    if (!asked.text.trim()) return setTrial(void 0);
    let stale = false;
    const timer = window.setTimeout(async () => {
      const { part, ...written } = asked;
      const place = part === "finished" ? { where: "answer", finished: true } : { where: part };
      const result = await ask("try", { ...written, ...place, values: unsavedValues(state) }).catch((failure) => ({
        problem: failureText(failure)
      }));
      if (!stale) setTrial(result);
    }, typingPauseMs);
    return () => {
      stale = true;
      window.clearTimeout(timer);
    };
  }, [ask, asked, state, troubles]);
  const box = (key) => ({
    className: "rg-input",
    spellCheck: false,
    value: asked[key],
    onChange: (event) => sample.update({ [key]: event.target.value })
  });
  const request = say({ en: "Your message (optional)", zh: "你发的消息（可选）" });
  return /* @__PURE__ */ React15.createElement("section", { className: "rg-section" }, /* @__PURE__ */ React15.createElement("h3", null, /* @__PURE__ */ React15.createElement("label", { htmlFor: id }, say({ en: "Try it", zh: "试一试" }))), /* @__PURE__ */ React15.createElement("p", { className: "rg-help", id: `${id}-help` }, say({
    en: "Paste what a model wrote to see what a new turn would do with it, under the settings above, saved or not.",
    zh: "粘贴模型写的一段内容，看看按上面的设置（无论是否已保存），新的回合会如何处理它。"
  })), /* @__PURE__ */ React15.createElement("textarea", { ...box("text"), id, "aria-describedby": `${id}-help`, rows: 4 }), /* @__PURE__ */ React15.createElement("div", { className: "rg-line rg-wrap rg-start" }, /* @__PURE__ */ React15.createElement("input", { ...box("context"), "aria-label": request, placeholder: request }), /* @__PURE__ */ React15.createElement(
    Select,
    {
      "aria-label": say({ en: "Model to try", zh: "要试的模型" }),
      value: asked.model,
      choices: [{ id: "", name: { en: "Default model", zh: "默认模型" } }, ...modelChoices(state.saved?.models)],
      choose: (model) => sample.update({ model })
    }
  ), /* @__PURE__ */ React15.createElement(
    Select,
    {
      "aria-label": say({ en: "Part of the reply", zh: "回复的哪一部分" }),
      value: asked.part,
      choices: parts,
      choose: (part) => sample.update({ part })
    }
  )), /* @__PURE__ */ React15.createElement("div", { className: "rg-entry", role: "status", "data-testid": "trial" }, /* @__PURE__ */ React15.createElement(Notice, { text: trial?.problem }), trial?.verdict && /* @__PURE__ */ React15.createElement("p", null, say(trial.verdict)), trial?.reason && /* @__PURE__ */ React15.createElement("p", { className: "rg-reason" }, /* @__PURE__ */ React15.createElement(Marked, { text: trial.reason })), /* @__PURE__ */ React15.createElement(CutExcerpt, { before: trial?.before, after: trial?.after }), trial?.using && /* @__PURE__ */ React15.createElement("p", { className: "rg-help" }, say(trial.using))), /* @__PURE__ */ React15.createElement(OfferButton, { key: Object.values(asked).join(), offer: trial?.offer }));
}

// configform/page/section.tsx
function Section(slot) {
  const page = usePage();
  const feed = React16.useMemo(() => settingsFeed(page), [page]);
  const view = useObserved(feed);
  const { status, form, activity, problem } = view;
  const schema = form?.schema;
  const unsaid = status?.warnings?.some(({ en }) => en === activity?.problem?.en) ? void 0 : activity?.problem;
  return /* @__PURE__ */ React16.createElement(Live.Provider, { value: { tick: view, troubles: troublesOf(status), refresh: feed.refresh } }, /* @__PURE__ */ React16.createElement("div", { className: "rg rg-stack rg-page", "data-testid": "repeat-guard-page" }, /* @__PURE__ */ React16.createElement("h2", null, page.say(productName)), /* @__PURE__ */ React16.createElement("p", { className: "rg-reason" }, page.say({
    en: "Cuts loops, stops tool calls that get nowhere, and continues stalls.",
    zh: "打断循环，制止原地打转的工具调用，半途停下时让模型继续。"
  })), /* @__PURE__ */ React16.createElement(StatusCard, { status, activity }), /* @__PURE__ */ React16.createElement(Notice, { text: problem ?? unsaid }), schema && activity && /* @__PURE__ */ React16.createElement(React16.Fragment, null, form?.imported && /* @__PURE__ */ React16.createElement(ImportNotice, { note: form.imported, schema }), /* @__PURE__ */ React16.createElement(Form, { schema }), /* @__PURE__ */ React16.createElement(TryIt, null), /* @__PURE__ */ React16.createElement(PastSessions, null), /* @__PURE__ */ React16.createElement(History, { activity, ...slot }))));
}
function settingsFeed({ ask, draft, language }) {
  let form;
  return new Feed({}, async () => {
    const status = await askStatus(ask, { lang: language });
    if (!engineAnswers(status)) return { status, problem: void 0 };
    try {
      if (!form) {
        form = await ask("form", {});
        draft.update({ schema: form.schema });
      }
      const [activity] = await Promise.all([ask("activity", { midnights: lastDays() }), draft.load()]);
      return { status, form, activity, problem: void 0 };
    } catch (failure) {
      return { status, problem: failureText(failure) };
    }
  });
}

// configform/page/styles/activity.css
var activity_default = '.rg-state {\n  font-weight: 500;\n}\n.rg-state::before {\n  content: "";\n  flex: none;\n  width: 8px;\n  height: 8px;\n  border-radius: 50%;\n  background: var(--rg-state, var(--dsw-alias-label-caption));\n}\n.rg-status[data-state="guarding"] {\n  --rg-state: var(--dsw-alias-state-success-primary);\n}\n.rg-status:is([data-state="observing"], [data-state="starting"]) {\n  --rg-state: var(--dsw-alias-state-warn-primary);\n}\n.rg-status:is([data-state="down"], [data-state="unreachable"]) {\n  --rg-state: var(--dsw-alias-state-error-primary);\n}\n.rg-counters {\n  margin-top: 10px;\n  padding-top: 10px;\n  border-top: var(--rg-border);\n}\n.rg-figures {\n  display: flex;\n  flex-wrap: wrap;\n  gap: 4px 20px;\n}\n.rg-figures dd {\n  font-size: 18px;\n  font-variant-numeric: tabular-nums;\n  line-height: 28px;\n}\n.rg-counters :first-child > dd {\n  font-weight: 600;\n}\n.rg-entry {\n  display: grid;\n  grid-template-columns: minmax(0, 1fr);\n  gap: 4px;\n}\n.rg-entries > li + li {\n  margin-top: 12px;\n  padding-top: 12px;\n  border-top: var(--rg-border);\n}\n.rg-facts > * + ::before {\n  content: " · ";\n}\n.rg-badge[data-outcome="work"] {\n  background: var(--dsw-alias-state-success-tertiary);\n}\n.rg-badge[data-outcome="looped-again"] {\n  background: var(--rg-warning);\n}\n.rg-badge[data-outcome="gave-up"] {\n  color: var(--rg-danger);\n}\n.rg-excerpt {\n  padding: 8px 12px;\n  border-radius: 8px;\n  background: var(--dsw-alias-bg-module-platform);\n  font-size: 12px;\n  line-height: 20px;\n  white-space: pre-wrap;\n}\n.rg-excerpt mark {\n  margin-right: 6px;\n  padding: 1px 6px;\n  border-left: 2px solid;\n  background: var(--dsw-alias-interactive-bg-hover-danger);\n  color: var(--rg-danger);\n  font-size: 11px;\n  white-space: nowrap;\n  user-select: none;\n}\n.rg-legend:not(:empty)::before {\n  content: "";\n  display: inline-block;\n  width: 8px;\n  height: 8px;\n  margin-right: 6px;\n  border-radius: 2px;\n  background: var(--dsw-alias-state-business-primary);\n}\n.rg-days {\n  display: flex;\n  gap: 1%;\n  margin-top: 8px;\n}\n.rg-days > div {\n  display: flex;\n  flex: 1;\n  flex-direction: column;\n  align-items: center;\n  justify-content: flex-end;\n  min-width: 0;\n  color: var(--dsw-alias-label-secondary);\n  font-size: 10px;\n  line-height: 16px;\n  white-space: nowrap;\n}\n.rg-bar {\n  display: flex;\n  align-items: flex-end;\n  width: min(100%, 20px);\n  min-height: 2px;\n  overflow: hidden;\n  border-radius: 3px 3px 0 0;\n  background: var(--dsw-alias-border-l3);\n}\n.rg-bar span {\n  flex: 1;\n  background: var(--dsw-alias-state-business-primary);\n}\n.rg-days > :nth-child(odd) .rg-date {\n  visibility: hidden;\n}\n.rg-table {\n  width: 100%;\n  border-collapse: collapse;\n  font-size: 13px;\n  font-variant-numeric: tabular-nums;\n  line-height: 20px;\n}\n.rg-table :is(th, td) {\n  padding: 2px 0 2px 8px;\n  font-weight: 400;\n  overflow-wrap: normal;\n  text-align: end;\n}\n.rg-table thead th {\n  border-bottom: var(--rg-border);\n}\n.rg-table th:first-child {\n  width: 34%;\n  padding-left: 0;\n  overflow-wrap: anywhere;\n  text-align: start;\n}\n.rg-page progress {\n  width: 100%;\n  accent-color: var(--dsw-alias-state-business-primary);\n}\n@container (max-width: 380px) {\n  .rg-table tr {\n    display: grid;\n    grid-template-columns: repeat(5, 1fr);\n  }\n  .rg-table tr > :is(th, td) {\n    padding-left: 0;\n  }\n  .rg-table tr > th:first-child {\n    grid-column: 1 / -1;\n    width: auto;\n  }\n}\n';

// configform/page/styles/base.css
var base_default = `/* Sizes follow dsh's own settings sections. Every colour is one of its theme's, so light and dark need no rules here. */
.rg {
  --rg-border: 1px solid var(--dsw-alias-border-l2);
  --rg-warning: color-mix(in srgb, var(--dsw-alias-state-warn-primary) 14%, transparent);
  /* The theme's own red and blue are too faint for small text. */
  --rg-danger: color-mix(in srgb, var(--dsw-alias-state-error-primary) 65%, var(--dsw-alias-label-primary));
  color: var(--dsw-alias-label-primary);
  font-size: 14px;
  line-height: 22px;
  overflow-wrap: anywhere;
}
.rg.rg-page {
  gap: 12px;
  max-width: 760px;
  container-type: inline-size;
}
:where(.rg) * {
  box-sizing: border-box;
}
:where(.rg) :where(h2, h3, h4, p, dl, dd, ol, ul, figure, fieldset) {
  margin: 0;
  padding: 0;
  border: 0;
  list-style: none;
}
:where(.rg) :where(button, input, select, textarea, summary) {
  color: inherit;
  font: inherit;
  /* Keeps the focused control clear of the save bar. */
  scroll-margin-bottom: 80px;
}
:where(.rg) button {
  flex: none;
  padding: 0;
  border: 0;
  background: none;
  cursor: pointer;
}
:where(.rg) :focus-visible {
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
.rg-page h4 {
  padding-top: 10px;
  border-top: var(--rg-border);
  font-size: 13px;
  font-weight: 600;
}
.rg-section,
.rg-stack {
  display: flex;
  flex-direction: column;
  gap: 8px;
}
.rg-section {
  margin-top: 12px;
}
.rg-stack > button {
  align-self: start;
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
.rg-start {
  justify-content: start;
}
.rg-wrap {
  flex-wrap: wrap;
}
.rg-wrap > .rg-input {
  flex: 1 1 160px;
}
.rg-help,
.rg-offer,
.rg-figures dt,
.rg-table thead,
.rg-excerpt del,
.rg-error {
  color: var(--dsw-alias-label-secondary);
  font-size: 12px;
  line-height: 18px;
}
.rg-error,
.rg-danger {
  color: var(--rg-danger);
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
.rg code,
.rg .rg-code {
  font-family: var(--ds-font-family-code, monospace);
  font-size: 12px;
}
.rg code {
  user-select: all;
}
.rg-confirm {
  flex: 1 0 100%;
  justify-content: flex-end;
}
.rg-confirm p {
  flex: 1 1 240px;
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
  max-width: 100%;
  min-height: 32px;
  padding: 0 14px;
  border: var(--rg-border);
  border-radius: 8px;
  font-size: 13px;
}
.rg-primary {
  border-color: transparent;
  background: var(--dsw-alias-label-primary);
  color: var(--dsw-alias-bg-layer-3);
}
.rg-button[aria-pressed="true"] {
  border-color: currentColor;
  background: var(--dsw-alias-bg-module-platform);
}
.rg [aria-disabled="true"] {
  opacity: 0.4;
  cursor: default;
}
.rg-link {
  color: color-mix(in srgb, var(--dsw-alias-state-business-primary) 80%, var(--dsw-alias-label-primary));
  font-size: 12px;
  line-height: 18px;
  text-align: start;
}
.rg-link + .rg-link {
  margin-left: 16px;
}
.rg-icon {
  flex: none;
  width: 14px;
  height: 14px;
  fill: none;
  stroke: currentColor;
  stroke-width: 1.2;
  stroke-linecap: round;
  stroke-linejoin: round;
}
.rg-icon-button {
  display: grid;
  place-items: center;
  width: 24px;
  height: 24px;
  border-radius: 6px;
  outline-offset: -2px;
  color: var(--dsw-alias-label-secondary);
}
.rg-button:not(.rg-primary):hover,
.rg-icon-button:hover {
  background: var(--dsw-alias-interactive-bg-hover);
}
.rg summary {
  display: flex;
  align-items: center;
  cursor: pointer;
}
.rg summary::-webkit-details-marker {
  display: none;
}
:is(.rg-group, .rg-turn)[open] > summary .rg-chevron {
  transform: rotate(180deg);
}
/* dsh 0.2 squares off rounded corners unless told otherwise. */
.rg-badge,
.rg-switch,
.rg-switch::before,
.rg-state::before {
  corner-shape: round;
}
`;

// configform/page/styles/chat.css
var chat_default = ".rg-turn {\n  margin-top: 6px;\n}\n/* The row follows dsh's own secondary lines, whose size the user can change. */\n.rg-turn > summary {\n  gap: 6px;\n  width: fit-content;\n  border-radius: 6px;\n  color: var(--dsw-alias-label-secondary);\n  font-size: var(--dsh-content-font-size-secondary, 13px);\n}\n.rg-turn > summary[data-ended] {\n  color: var(--rg-danger);\n}\n.rg-turn > .rg-card {\n  margin-top: 6px;\n  font-size: 13px;\n}\n.rg-indicator {\n  justify-content: center;\n  min-width: 0;\n  max-width: 100%;\n  padding: 0 8px;\n}\n.rg-indicator span {\n  overflow: hidden;\n  text-overflow: ellipsis;\n  white-space: nowrap;\n}\n";

// configform/page/styles/form.css
var form_default = `.rg-field {
  display: grid;
  grid-template-columns: minmax(0, 1fr) auto;
  align-items: center;
  column-gap: 32px;
  padding: 12px 0;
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
  flex-wrap: wrap;
  align-items: baseline;
  gap: 0 12px;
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
  color: var(--dsw-alias-label-tertiary);
}
.rg-input:focus-visible {
  border-color: var(--dsw-alias-brand-primary);
  /* Transparent, not none: Windows high-contrast mode then draws it. */
  outline-color: transparent;
}
.rg-input[aria-invalid="true"] {
  border-color: var(--dsw-alias-state-error-primary);
}
textarea.rg-code {
  field-sizing: content;
}
.rg-number {
  width: 112px;
}
.rg-select {
  position: relative;
  display: flex;
  align-items: center;
  min-width: 0;
  max-width: 100%;
}
.rg-select select {
  width: 100%;
  height: 36px;
  padding: 0 36px 0 14px;
  text-overflow: ellipsis;
  border: 0;
  border-radius: var(--dsw-radius-md, 18px);
  background: var(--dsw-alias-bg-module-platform);
  appearance: none;
  cursor: pointer;
}
.rg-line > .rg-select select {
  height: 32px;
  border-radius: 8px;
  font-size: 13px;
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
  position: relative;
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
.rg-chips [data-added] {
  background: var(--dsw-alias-state-business-tertiary);
}
.rg-chips [data-faulty] {
  background: var(--dsw-alias-interactive-bg-hover-danger);
  color: var(--rg-danger);
}
.rg-model {
  padding-top: 0;
}
.rg-model > .rg-line {
  margin-top: 12px;
}
.rg-tools {
  display: flex;
  align-self: center;
  margin-left: auto;
}
.rg-group {
  border-bottom: var(--rg-border);
}
.rg-group summary {
  gap: 8px;
  padding: 14px 0;
  font-weight: 500;
}
.rg-group summary .rg-chevron {
  margin-left: auto;
}
.rg-group > .rg-field {
  margin-left: 16px;
  border-top: var(--rg-border);
  border-bottom: 0;
}
.rg-savebar {
  position: sticky;
  /* Offsets the padding of dsh's scrolling panel. */
  bottom: -24px;
  justify-content: flex-end;
  margin-top: -1px;
  padding: 12px 0 16px;
  border-top: var(--rg-border);
  background: var(--dsw-alias-bg-layer-2);
}
.rg-savebar > p {
  flex: 1 1 120px;
}
.rg-savebar .rg-confirm {
  order: -1;
}
@container (max-width: 380px) {
  .rg-field {
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
  }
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
      const language = React17.useSyncExternalStore(watchLanguage, activeLanguage);
      const page = React17.useMemo(
        () => ({ ask, draft, language, say: (text) => text[language] }),
        [language]
      );
      return /* @__PURE__ */ React17.createElement(Page.Provider, { value: page }, /* @__PURE__ */ React17.createElement(Component, { ...props }));
    }
    ctx.slots.inject(slot.name, () => ctx.slots.register({ id: "repeat-guard", order: 50, ...slot }, WithPage));
  }
  ctx.effect(() => {
    const style = document.createElement("style");
    style.textContent = base_default + form_default + activity_default + chat_default;
    document.head.append(style);
    return () => style.remove();
  });
  ctx.effect(() => {
    const tellLanguage = () => void askStatus(ask, { lang: activeLanguage() });
    tellLanguage();
    return watchLanguage(tellLanguage);
  });
  fill({ name: "settings.section", label: () => productName[activeLanguage()] }, Section);
  fill({ name: "conversation.composer.dock" }, Indicator);
  fill({ name: "conversation.input.dock" }, BlankSessionIndicator);
  fill({ name: "conversation.chat.turnTail", priority: 1e3, select: () => true }, TurnRow);
}
return module.exports; } });
