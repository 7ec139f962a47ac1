// dsh's web page in a real Chromium.

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium, type Locator, type Page } from 'playwright-core';
import { logIn } from './api.ts';
import { type Dsh, OLDEST_HOST, type Options, startDsh, until } from './dsh.ts';

type Test = Parameters<typeof startDsh>[0];

export interface Look {
  language?: 'en' | 'zh';
  theme?: 'light' | 'dark';
}

export interface Web {
  dsh: Dsh;
  server: Awaited<ReturnType<Dsh['web']>>;
  page: Page;
  newTab(look?: Look): Promise<Page>;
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
    args: ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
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

  async function newTab({ language = 'en', theme = 'light' }: Look = options) {
    const page = await browser.newPage({
      locale: language === 'zh' ? 'zh-CN' : 'en-US',
      colorScheme: theme,
      viewport: { width: 1280, height: 860 },
    });
    page.setDefaultTimeout(60_000);
    // The main host closes Settings when its list of sessions first arrives.
    const [sessions] = await Promise.all([page.waitForResponse(/\/api\/session[./]list$/), page.goto(server.url)]);
    await sessions.finished();
    return page;
  }
  const page = await newTab();
  await dismissWelcome(page);

  async function turn(text: string) {
    const logs = () => (existsSync(join(dsh.home, 'sessions')) ? dsh.logs() : []);
    const ended = () => logs().flatMap((log) => log.of('turn/end')).length;
    const before = ended();
    await send(page, text);
    await until('the turn ends', () => ended() > before);
  }
  return { dsh, server, page, newTab, turn };
}

/** dsh greets the first visit to a home with a notice. */
async function dismissWelcome(page: Page) {
  const button = page.getByRole('button', { name: /^(Continue|继续)$/ });
  const failure = page.getByText('Failed to load plugins');
  await button.or(failure).waitFor();
  if (await failure.isVisible()) throw new Error(await page.locator('body').innerText());
  await button.click();
  await button.waitFor({ state: 'detached' });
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
export async function send(page: Page, text: string): Promise<void> {
  await composer(page).click();
  await composer(page).fill(text);
  await page.getByRole('button', { name: /^(Send message|发送消息)$/ }).click();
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
  await section.waitFor();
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
