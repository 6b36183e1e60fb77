export const PROVIDERS = ['anthropic', 'openai', 'compatible'] as const

export interface ModelName {
  provider: (typeof PROVIDERS)[number]
  model: string
  /** The API's base address, where it is not the provider's own. */
  url?: string
}

/** What a provider's name alone stands for: the strongest of its models that the catalogue has a price for. */
const STRONGEST: Record<string, string> = { anthropic: 'claude-fable-5-1', openai: 'gpt-6-astra' }

export const MODEL_NAME_FORMS =
  '"anthropic", "openai", "anthropic/MODEL", "openai/MODEL" or "compatible/MODEL@http://localhost:11434/v1"'

/** Reads `PROVIDER[/MODEL][@URL]`. */
export function parseModelName(name: unknown): ModelName | undefined {
  const [, provider = '', model = STRONGEST[provider], url] =
    (typeof name === 'string' && /^([a-z]+)(?:\/(?!@)(\S{1,200}?))?(?:@(https?:\/\/\S+))?$/.exec(name)) || []
  const known = PROVIDERS.find((each) => each === provider)
  if (!known || !model) return undefined
  // An address that was mistyped must not send the conversation to the provider's own.
  if (url === undefined) return known === 'compatible' || /@|:\/|,/.test(model) ? undefined : { provider: known, model }
  // A key belongs in the environment, since names are printed and stored.
  return URL.canParse(url) && !/[@?]/.test(url) ? { provider: known, model, url } : undefined
}
