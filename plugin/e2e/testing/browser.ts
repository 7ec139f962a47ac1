// dsh's web page in a real Chromium.

import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after, test } from 'node:test';
import { type Browser, chromium, type Locator, type Page } from 'playwright-core';
import { logIn } from './api.ts';
import { type Dsh, OLDEST_HOST, type Options, startDsh, until } from './dsh.ts';

type Test = Parameters<typeof startDsh>[0];

export interface Look {
  language?: 'en' | 'zh';
  theme?: 'light' | 'dark';
  timezoneId?: string;
}

type Start = Look & { settings?: object };

export interface Web {
  dsh: Dsh;
  server: Awaited<ReturnType<Dsh['web']>>;
  page: Page;
  newTab(look?: Look): Promise<Page>;
  /** Makes one of the page's requests. */
  ask(method: string, params?: object): Promise<unknown>;
  /** Sends a message, and resolves when its turn has ended. */
  turn(text: string): Promise<void>;
}

function findChromium(): string {
  const names = ['chromium', 'chromium-browser', 'google-chrome', 'chrome.exe'];
  const folders = (process.env.PATH ?? '').split(delimiter);
  const found =
    process.env.CHROMIUM ?? folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
  if (!found) throw new Error('install Chromium, or set CHROMIUM to the path of a Chromium or Chrome');
  return found;
}

async function launchBrowser(t: Test): Promise<Browser> {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: [
      '--disable-gpu',
      '--disable-background-networking',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
  t.after(() => browser.close());
  return browser;
}

/** Starts `dsh web` with the plugin, and opens it. `prepare` runs before dsh starts. */
export async function startWeb(t: Test, options: Options & Look & { prepare?(dsh: Dsh): unknown }): Promise<Web> {
  // dsh reloads a page's bundle when its ctime changes, as it would when another test's pnpm made a hard link to it.
  const env = { pnpm_config_package_import_method: 'copy', ...options.env };
  const dsh = await startDsh(t, { ...options, env, profile: 'web' });
  await options.prepare?.(dsh);
  const server = await dsh.web();
  const api = await logIn(server.url);
  // The folder picker may be a native dialog, so this makes the call that it would.
  const request = { path: dsh.workspace };
  await (options.host === OLDEST_HOST
    ? api.call('workspace.create', request)
    : api.call('workspace/create', { args: { request } }));
  const browser = await launchBrowser(t);

  async function newTab({ language = 'en', theme = 'light', timezoneId }: Look = options) {
    const page = await browser.newPage({
      locale: language === 'zh' ? 'zh-CN' : 'en-US',
      colorScheme: theme,
      // Animations are drawn in software here, and would take most of a core.
      reducedMotion: 'reduce',
      viewport: { width: 1280, height: 860 },
      timezoneId,
    });
    page.setDefaultTimeout(60_000);
    // The main host closes Settings when its list of sessions first arrives.
    const [sessions] = await Promise.all([page.waitForResponse(/\/api\/session[./]list$/), page.goto(server.url)]);
    await sessions.finished();
    return page;
  }
  const route = options.host === OLDEST_HOST ? ['/repeat-guard', 'call'] : ['/api', 'repeat-guard/call'];
  const web: Web = {
    dsh,
    server,
    page: await newTab(),
    newTab,
    ask: async (method, params = {}) => (await (await api.post(...route, { method, params })).json()).result.value,
    async turn(text) {
      const logs = () => (existsSync(join(dsh.home, 'sessions')) ? dsh.logs() : []);
      const ended = () => logs().flatMap((log) => (log.isSubagent ? [] : log.of('turn/end'))).length;
      const before = ended();
      await send(web.page, text);
      await until('the turn ends', () => ended() > before);
    },
  };
  await dismissWelcome(web.page);
  return web;
}

/**
 * Returns a `test` whose tests share one dsh, each with no history and only its own settings.
 * Loading dsh's page takes longer than most of them, so they share the tab too, until one fails or needs another look.
 */
export function sharingWeb(options: Omit<Options, 'script'> = {}) {
  const cleanUps: (() => unknown)[] = [];
  let started: Promise<Web> | undefined;
  let lookOfCleanTab: string | undefined;
  after(async () => {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  });

  async function run({ settings = {}, ...look }: Start, body: (web: Web) => Promise<void>) {
    if (!started) lookOfCleanTab = JSON.stringify(look);
    started ??= startWeb({ after: (cleanUp) => cleanUps.push(cleanUp) }, { ...options, ...look, script: [] });
    const web = await started;
    if (lookOfCleanTab !== JSON.stringify(look)) web.page = await web.newTab(look);
    lookOfCleanTab = undefined;
    for (const tab of web.page.context().browser()?.contexts() ?? []) if (tab !== web.page.context()) await tab.close();
    await web.ask('clearHistory');
    await web.ask('resetCounter');
    web.dsh.writeSettings(settings);

    await body(web);

    const discard = web.page.getByRole('button', { name: /^(Discard|放弃修改)$/ });
    if (await discard.isVisible()) {
      await discard.press('Enter');
      await closeSettings(web.page);
    }
    lookOfCleanTab = JSON.stringify(look);
  }
  return (name: string, start: Start, body: (web: Web) => Promise<void>) => test(name, () => run(start, body));
}

export const settingsFile = ({ home }: Dsh) => readFileSync(join(home, 'repeat-guard/settings.json'), 'utf8');
export const stored = (dsh: Dsh) => JSON.parse(settingsFile(dsh));
export const field = (within: Locator, label: string) => within.getByLabel(label, { exact: true });
export const button = (within: Locator, name: string) => within.getByRole('button', { name, exact: true });
export const unfold = (section: Locator, group: string) => section.locator('summary', { hasText: group }).click();

export async function save(section: Locator, outcome: string | RegExp = /^Saved/): Promise<void> {
  await button(section, 'Save').click();
  await shows(section.getByTestId('save-status'), outcome);
}

export const focusedName = (page: Page) =>
  page.evaluate(() => {
    const focused = document.activeElement as HTMLInputElement;
    return focused.labels?.[0]?.textContent ?? focused.ariaLabel ?? focused.textContent;
  });

/** dsh greets the first visit to a home with a notice. */
async function dismissWelcome(page: Page) {
  const proceed = page.getByRole('button', { name: /^(Continue|继续)$/ });
  const failure = page.getByText('Failed to load plugins');
  await proceed.or(failure).waitFor();
  if (await failure.isVisible()) throw new Error(await page.locator('body').innerText());
  await proceed.click();
  await proceed.waitFor({ state: 'detached' });
}

// The main host keeps Settings in its account menu.
const settingsButton = (page: Page) => page.getByRole('button', { name: /^(Settings|设置|Account menu|账号菜单)$/ });
const composer = (page: Page) => page.locator('textarea, [contenteditable=true]').last();

export async function newSession(page: Page): Promise<void> {
  await page
    .getByRole('button', { name: /^(New session|新建会话)$/i })
    .last()
    .click();
  // Until the old conversation has gone, typing would go into its composer.
  await page.getByText(/^(Trajectory|轨迹)$/).waitFor({ state: 'detached' });
}

/** Sends a message or a slash command. */
export async function send(page: Page, text: string, triesLeft = 3): Promise<void> {
  await composer(page).click();
  await composer(page).fill(text);
  try {
    await page.getByRole('button', { name: /^(Send message|发送消息)$/ }).click({ timeout: 15_000 });
  } catch (error) {
    // dsh empties the composer when a new session arrives late.
    if (triesLeft === 0 || !String(error).includes('not enabled')) throw error;
    await send(page, text, triesLeft - 1);
  }
}

/** Opens Settings → Repeat Guard, and returns that section. */
export async function openSettings(page: Page): Promise<Locator> {
  const inMenu = (await settingsButton(page).getAttribute('aria-haspopup')) === 'menu';
  await settingsButton(page).click();
  if (inMenu) await page.getByRole('menuitem', { name: /^(Settings|设置)/ }).click();
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^(Repeat Guard|复读打断)$/ })
    .click();
  const section = page.getByTestId('repeat-guard-page');
  await section.locator('[data-testid=guard-status][data-state]').waitFor();
  return section;
}

export async function closeSettings(page: Page): Promise<void> {
  await page.keyboard.press('Escape');
  await page.getByTestId('repeat-guard-page').waitFor({ state: 'detached' });
}

/** Waits until the element's text is `text`, or matches it. */
export async function shows(element: Locator, text: string | RegExp): Promise<void> {
  const hasText = typeof text === 'string' ? new RegExp(`^${text.replace(/[^\p{L}\p{N} ]/gu, '\\$&')}$`) : text;
  await element
    .filter({ hasText })
    .waitFor()
    .catch(async () => {
      throw new Error(`${element} shows ${JSON.stringify(await element.allTextContents())}, not ${text}`);
    });
}
