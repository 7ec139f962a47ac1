// dsh's web page in a real Chromium.

import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium, type Locator, type Page } from 'playwright-core';
import { type Dsh, OLDEST_HOST, type Options, startDsh } from './dsh.ts';

type Test = Parameters<typeof startDsh>[0];

export interface Look {
  language?: 'en' | 'zh';
  theme?: 'light' | 'dark';
}

export interface Web {
  dsh: Dsh;
  server: Awaited<ReturnType<Dsh['web']>>;
  /** The first tab, in a new session. */
  page: Page;
  newTab(look?: Look): Promise<Page>;
}

function findChromium(): string {
  const names = ['chromium', 'chromium-browser', 'google-chrome', 'chrome.exe'];
  const folders = (process.env.PATH ?? '').split(delimiter);
  const found =
    process.env.CHROMIUM ?? folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
  if (!found) throw new Error('install Chromium, or set CHROMIUM to the path of a Chromium or Chrome');
  return found;
}

export async function launchBrowser(t: Test): Promise<Browser> {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  t.after(() => browser.close());
  return browser;
}

/**
 * Starts `dsh web` with the plugin, and opens it. `prepare` runs before dsh starts. The default is the oldest host:
 * the main host's wheel cannot load its own workspace controller, without which it has no sidebar and no chat.
 */
export async function startWeb(t: Test, options: Options & Look & { prepare?(dsh: Dsh): unknown }): Promise<Web> {
  const { host = OLDEST_HOST } = options;
  const dsh = await startDsh(t, { ...options, host, profile: 'web' });
  await options.prepare?.(dsh);
  const server = await dsh.web();
  const browser = await launchBrowser(t);

  let hasWorkspace = false;
  async function newTab({ language = 'en', theme = 'light' }: Look = options) {
    const page = await browser.newPage({
      locale: language === 'zh' ? 'zh-CN' : 'en-US',
      colorScheme: theme,
      viewport: { width: 1280, height: 860 },
    });
    page.setDefaultTimeout(60_000);
    // dsh greets a first visit with a notice, which may come at any moment of the page's start.
    await page.addLocatorHandler(page.getByRole('button', { name: /^(Continue|继续)$/ }), (button) => button.click());
    if (!hasWorkspace) await addWorkspace(page, server.url, dsh.workspace, host);
    hasWorkspace = true;
    await page.goto(server.url);
    const failure = page.getByText('Failed to load plugins');
    await settingsButton(page).or(failure).waitFor();
    if (await failure.isVisible()) throw new Error(`${await page.locator('body').innerText()}\n${server.stderr}`);
    return page;
  }
  return { dsh, server, page: await newTab(), newTab };
}

/** The folder picker may be a native dialog, so this makes the call that it would. */
async function addWorkspace(page: Page, url: string, path: string, host: string) {
  const [method, payload] =
    host === OLDEST_HOST ? ['workspace.create', { path }] : ['workspace/create', { args: { request: { path } } }];
  await page.request.get(url); // logs in
  const data = { type: 'client-request', rpcId: randomUUID(), method, payload };
  const reply = await page.request.post(new URL(`/api/${method}`, url).href, { data });
  if (!reply.ok() || !(await reply.json()).result.ok) throw new Error(`dsh's ${method} failed: ${await reply.text()}`);
}

const settingsButton = (page: Page) => page.getByRole('button', { name: /^(Settings|设置)$/ });
const composer = (page: Page) => page.locator('textarea, [contenteditable=true]').last();

export async function newSession(page: Page): Promise<void> {
  await page
    .getByRole('button', { name: /^(New session|新建会话)$/i })
    .last()
    .click();
}

/** Sends a message or a slash command. */
export async function send(page: Page, text: string): Promise<void> {
  await composer(page).click();
  await composer(page).fill(text);
  await page.getByRole('button', { name: /^(Send message|发送消息)$/ }).click();
}

/** Opens Settings → Repeat Guard, and returns that section. */
export async function openSettings(page: Page): Promise<Locator> {
  await settingsButton(page).click();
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
