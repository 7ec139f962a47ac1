// The plugin that dsh loads. It starts the engine, forwards dsh's hooks to it, and obeys.

import { offerControls } from './dsh/controls.ts';
import { hostFacts, trustedEnvironment } from './dsh/host.ts';
import { interceptRequests } from './dsh/requests.ts';
import { Sessions } from './dsh/sessions.ts';
import { guardStreams } from './dsh/stream.ts';
import { guardTools } from './dsh/tools.ts';
import type { Context } from './dsh/types.ts';
import { Engine } from './engine/engine.ts';
import { places } from './engine/locate.ts';
import { messageOf, say } from './report.ts';

export const name = 'dsh-repeat-guard-go';

export async function apply(ctx: Context): Promise<void> {
  // A plugin that throws while loading stops dsh from booting.
  try {
    const engine = new Engine(
      places(import.meta.url, 'dsh', ctx.get('dshHomePath')?.(), trustedEnvironment(ctx)),
      hostFacts(ctx),
    );
    ctx.effect(() => () => engine.stop());
    const sessions = new Sessions(ctx, engine);
    sessions.subscribe();
    guardStreams(ctx, sessions);
    interceptRequests(ctx, sessions);
    guardTools(ctx, sessions);
    offerControls(ctx, engine);
    await engine.start();
  } catch (error) {
    say(`could not load, so turns run unguarded: ${messageOf(error)}`);
  }
}
