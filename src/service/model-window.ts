/** A model's context window in tokens, from a catalogue that is large and so loaded only when asked. */
export async function modelWindow(model: string): Promise<number | undefined> {
  const { calcPrice } = await import('@pydantic/genai-prices')
  const windowOf = (name: string) => calcPrice({}, name)?.model.context_window
  // Routers put the provider's name in front.
  return windowOf(model) ?? windowOf(model.slice(model.lastIndexOf('/') + 1))
}
