// The part of the plugin that runs in dsh's web page.
import * as React from 'react';
import { connect, type Rpc } from './connection.ts';
import { Page, type PageContext } from './context.ts';
import { Draft } from './draft.ts';
import { Indicator } from './indicator.tsx';
import { Section } from './section.tsx';
import activityCss from './styles/activity.css';
import baseCss from './styles/base.css';
import formCss from './styles/form.css';
import { words } from './words.ts';

interface Slot {
  name: string;
  id: string;
  order: number;
  label?: () => string;
}

interface ClientContext {
  effect(start: () => () => void): void;
  connection: { rpc: Rpc };
  locale: { getSnapshot(): { active: string }; subscribe(listener: () => void): () => void };
  slots: {
    inject(name: string, register: () => unknown): void;
    register<Props>(slot: Slot, component: React.ComponentType<Props>): unknown;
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
    ctx.slots.inject(slot.name, () => ctx.slots.register(slot, WithPage));
  }

  ctx.effect(() => {
    const style = document.createElement('style');
    style.textContent = baseCss + formCss + activityCss;
    document.head.append(style);
    return () => style.remove();
  });
  fill(
    { name: 'settings.section', id: 'repeat-guard', order: 50, label: () => words.title[activeLanguage()] },
    Section,
  );
  fill({ name: 'conversation.composer.dock', id: 'repeat-guard', order: 50 }, Indicator);
}
