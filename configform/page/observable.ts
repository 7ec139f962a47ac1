/** State that lives outside React, in the shape that `useSyncExternalStore` takes. */
export class Observable<State> {
  state: State;
  protected listeners = new Set<() => void>();

  constructor(state: State) {
    this.state = state;
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  update(change: Partial<State>) {
    this.state = { ...this.state, ...change };
    for (const listener of this.listeners) listener();
  }
}

const pollMs = 1500;

/** Runs `load` now, and again and again while the tab is visible. `load` handles its own failures. Returns a stop. */
function poll(load: () => Promise<unknown>): () => void {
  let timer: number | undefined;
  let stopped = false;
  async function round(first: boolean) {
    if (first || !document.hidden) await load();
    if (!stopped) timer = window.setTimeout(() => round(false), pollMs);
  }
  round(true);
  return () => {
    stopped = true;
    window.clearTimeout(timer);
  };
}

/** What is asked again and again while anything shows it. However many parts do, it is asked once. */
export class Feed<State> extends Observable<State> {
  #load: () => Promise<Partial<State>>;
  #asked = 0;
  #shown = 0;
  #stop?: () => void;

  constructor(state: State, load: () => Promise<Partial<State>>) {
    super(state);
    this.#load = load;
  }

  override subscribe(listener: () => void) {
    const unsubscribe = super.subscribe(listener);
    this.#stop ??= poll(this.refresh);
    return () => {
      unsubscribe();
      if (this.listeners.size > 0) return;
      this.#stop?.();
      this.#stop = undefined;
    };
  }

  refresh = async () => {
    const round = ++this.#asked;
    const change = await this.#load();
    if (round < this.#shown) return;
    this.#shown = round;
    this.update(change);
  };
}
