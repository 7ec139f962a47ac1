// The part of the plugin that runs in dsh's web page.
import * as React from 'react';
import { BlankSessionIndicator, Indicator, TurnRow } from './chat.tsx';
import { askStatus, connect, type Rpc } from './connection.ts';
import { Page, type PageContext } from './context.ts';
import { Draft } from './draft.ts';
import { productName } from './parts.tsx';
import { Section } from './section.tsx';
import activityCss from './styles/activity.css';
import baseCss from './styles/base.css';
import chatCss from './styles/chat.css';
import formCss from './styles/form.css';

interface Slot {
  name: string;
  label?: () => string;
  priority?: number;
  select?: () => unknown;
}

interface ClientContext {
  effect(start: () => () => void): void;
  connection: { rpc: Rpc };
  locale: { getSnapshot(): { active: string }; subscribe(listener: () => void): () => void };
  slots: {
    inject(name: string, register: () => unknown): void;
    register<Props>(slot: Slot & { id: string; order: number }, component: React.ComponentType<Props>): unknown;
  };
}

export const inject = ['slots', 'locale', 'connection'];

export function apply(ctx: ClientContext) {
  const ask = connect(ctx.connection.rpc);
  const draft = new Draft(ask);
  const activeLanguage = () => (ctx.locale.getSnapshot().active.startsWith('zh') ? 'zh' : 'en');
  const watchLanguage = (listener: () => void) => ctx.locale.subscribe(listener);

  function fill<Props extends object>(slot: Slot, Component: React.ComponentType<Props>) {
    function WithPage(props: Props) {
      const language = React.useSyncExternalStore(watchLanguage, activeLanguage);
      const page = React.useMemo<PageContext>(
        () => ({ ask, draft, language, say: (text) => text[language] }),
        [language],
      );
      return (
        <Page.Provider value={page}>
          <Component {...props} />
        </Page.Provider>
      );
    }
    ctx.slots.inject(slot.name, () => ctx.slots.register({ id: 'repeat-guard', order: 50, ...slot }, WithPage));
  }

  ctx.effect(() => {
    const style = document.createElement('style');
    style.textContent = baseCss + formCss + activityCss + chatCss;
    document.head.append(style);
    return () => style.remove();
  });
  // dsh does not tell a command the reader's language, and `/repeat-guard` may be the first thing typed.
  ctx.effect(() => {
    const tellLanguage = () => void askStatus(ask, { lang: activeLanguage() });
    tellLanguage();
    return watchLanguage(tellLanguage);
  });
  fill({ name: 'settings.section', label: () => productName[activeLanguage()] }, Section);
  fill({ name: 'conversation.composer.dock' }, Indicator);
  fill({ name: 'conversation.input.dock' }, BlankSessionIndicator);
  // On dsh 0.1 only the first entry that selects a turn is drawn under it, so this one lets all others go first.
  fill({ name: 'conversation.chat.turnTail', priority: 1000, select: () => true }, TurnRow);
}
