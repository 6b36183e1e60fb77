import { type Message, PNG, type Renderer, unknown, when } from './renderer.js'

const IMAGE = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: PNG } }

export const anthropic: Renderer = {
  system: (content) => [{ role: 'system', content }],
  user: (step) => ({
    role: 'user',
    content: step.image ? [{ type: 'text', text: step.text }, IMAGE] : step.text,
    ...unknown(step),
  }),
  agent(step, id) {
    const content = [
      ...when(step.reasoning, { type: 'thinking', thinking: 'Weighing it up.', signature: `sig_${id}` }),
      ...when<Message>(
        step.search,
        { type: 'server_tool_use', id: `srvtoolu_${id}`, name: 'web_search', input: { query: step.search } },
        {
          type: 'web_search_tool_result',
          tool_use_id: `srvtoolu_${id}`,
          content: [
            { type: 'web_search_result', url: 'https://example.com', title: 'Example', encrypted_content: 'c2VhbGVk' },
          ],
        },
      ),
      ...when(step.unknownFields, { type: 'x_future_block', value: 1 }),
      ...when(step.text, { type: 'text', text: step.text }),
      ...step.calls.map(({ name, input }, index) => ({ type: 'tool_use', id: `toolu_${id}_${index}`, name, input })),
    ]
    const results = step.calls.map(({ output, failed }, index) => ({
      type: 'tool_result',
      tool_use_id: `toolu_${id}_${index}`,
      content: output,
      ...(failed && { is_error: true }),
    }))
    return [
      { role: 'assistant', content, ...unknown(step) },
      ...when(results.length, { role: 'user', content: results }),
    ]
  },
}
