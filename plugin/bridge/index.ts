// The plugin that dsh loads. It starts the engine, forwards dsh's hooks to it, and obeys.

import { offerControls } from './controls.ts';
import type { Context } from './dsh.ts';
import { Engine } from './engine.ts';
import { Feeder } from './feeder.ts';
import { hostFacts } from './host.ts';
import { places } from './locate.ts';
import { messageOf, say } from './report.ts';
import { guardStreams } from './stream.ts';
import { guardTools } from './tools.ts';
import { Turns } from './turns.ts';

export const name = 'dsh-repeat-guard-go';

export async function apply(ctx: Context): Promise<void> {
  // A plugin that throws while loading stops dsh from booting.
  try {
    const engine = new Engine(places(ctx.get('dshHomePath')?.()), hostFacts(ctx));
    ctx.effect(() => () => engine.stop());
    const bridge = { ctx, engine, feeder: new Feeder(), turns: new Turns(ctx, engine) };
    bridge.turns.subscribe();
    guardStreams(bridge);
    guardTools(bridge);
    offerControls(ctx, engine);
    await engine.start();
  } catch (error) {
    say(`could not load, so turns run unguarded: ${messageOf(error)}`);
  }
}
