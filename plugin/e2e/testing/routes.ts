// Sends dsh to the scripted model through its pi-ai adapter.

export const ROUTES = ['deepseek', 'openai-completions', 'anthropic-messages', 'openai-responses'] as const;
export type Route = (typeof ROUTES)[number];

/** On each route, the default model and a second one. DeepSeek's default differs by host, so it is a pattern. */
export const MODELS: Record<Route, [string, string]> = {
  deepseek: ['deepseek-*flash', 'deepseek-v4-pro'],
  'openai-completions': ['qwen', 'glm'],
  'anthropic-messages': ['claude-small', 'claude-large'],
  'openai-responses': ['gpt-small', 'gpt-large'],
};

/** Rows for the profile's cordis.patch.yml. The provider is named `local`. */
export function routePatch(
  route: Route,
  url: string,
  ids: string[] = MODELS[route],
  off: string | null = 'none',
): object[] {
  if (route === 'deepseek') return [];
  const reasoningEfforts = { off: route === 'anthropic-messages' ? null : off, high: 'high' };
  const local = {
    apiKeyEnv: 'DEEPSEEK_API_KEY',
    api: route,
    baseURL: route === 'anthropic-messages' ? url : `${url}/v1`,
    reasoning: 'high',
    models: ids.map((id) => ({ id, name: `Local ${id}`, contextWindow: 262144, maxTokens: 32768, reasoningEfforts })),
  };
  return [
    { id: 'llm-pi-ai', config: { providers: { local } } },
    { id: 'agent-default-model', config: { provider: 'local', model: ids[0] } },
  ];
}
