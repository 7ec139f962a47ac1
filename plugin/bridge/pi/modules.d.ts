// pi supplies these modules to an extension as it loads it.

declare module '@earendil-works/pi-coding-agent' {
  export function getAgentDir(): string;
}

declare module '@earendil-works/pi-ai' {
  export function createAssistantMessageEventStream<Event>(): AsyncIterable<Event> & { push(event: Event): void };
}

declare module '@earendil-works/pi-tui' {
  export class Text {
    constructor(text: string, paddingX: number, paddingY: number);
  }
}
