// Whether pi-ai, which both agents use, can switch a model's thinking off.

export interface PiAiModel {
  api: string;
  compat?: { thinkingFormat?: string };
  thinkingLevelMap?: { off?: string | null };
}

/** In OpenAI's format, `off` only leaves the effort out unless it is mapped to a value, and the model thinks by default. */
export function offSaysNothing({ api, compat, thinkingLevelMap }: PiAiModel): boolean {
  return api === 'openai-completions' && (compat?.thinkingFormat ?? 'openai') === 'openai' && !thinkingLevelMap?.off;
}
