import { PNG, type Renderer, unknown, when } from './renderer.js'

export const gemini: Renderer = {
  // Its contents have no system role.
  system: () => [],
  user: (step) => ({
    role: 'user',
    parts: [{ text: step.text }, ...when(step.image, { inlineData: { mimeType: 'image/png', data: PNG } })],
    ...unknown(step),
  }),
  agent(step, id) {
    const parts = [
      ...when(step.reasoning, { text: 'Weighing it up.', thought: true }),
      ...when(step.search, { executableCode: { language: 'PYTHON', code: `search(${JSON.stringify(step.search)})` } }),
      ...when(step.text, { text: step.text }),
      ...step.calls.map(({ name, input }, index) => ({
        functionCall: { name, args: input },
        ...(index === 0 && { thoughtSignature: `sig_${id}` }),
      })),
      ...when(step.reasoning && step.calls.length === 0, { text: '', thoughtSignature: `sig_${id}` }),
    ]
    const responses = step.calls.map(({ name, output, failed }) => ({
      functionResponse: { name, response: failed ? { error: output } : { output } },
    }))
    return [{ role: 'model', parts, ...unknown(step) }, ...when(responses.length, { role: 'user', parts: responses })]
  },
}
