// What pi-ai, which both agents use, keeps in a thinking block's signature, and when words may be changed under it.

/** On chat completions it keeps there the name of the field that the reasoning came in, and goes back in. */
const FIELD_NAME = /^reasoning(_content|_text)?$/;

/** The signature that sends other reasoning back as this block's went, or undefined if this one vouches for its own text. */
export function signatureFor(text: string, signature: string): string | undefined {
  if (FIELD_NAME.test(signature)) return signature;
  try {
    // OpenRouter's `reasoning_details`, which are sent in the text's place.
    const details = JSON.parse(signature) as { type: string; signature?: string }[];
    const isPlain =
      details.length > 0 && details.every((detail) => detail.type === 'reasoning.text' && !detail.signature);
    return isPlain ? JSON.stringify([{ ...details[0], id: undefined, text }]) : undefined;
  } catch {
    return undefined;
  }
}

/** Claude's signatures, and those of any protocol but chat completions, may cover all that came before them. */
export function signsHistory(provider: string, model: string, api: string | undefined): boolean {
  return /claude|anthropic/i.test(`${provider}/${model}`) || (api !== undefined && api !== 'openai-completions');
}
