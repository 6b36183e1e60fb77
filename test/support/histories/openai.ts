import { PNG, type Renderer, unknown, when } from './renderer.js'

const IMAGE_URL = `data:image/png;base64,${PNG}`

export const openAiChat: Renderer = {
  system: (content) => [{ role: 'system', content }],
  user: (step) => ({
    role: 'user',
    content: step.image
      ? [
          { type: 'text', text: step.text },
          { type: 'image_url', image_url: { url: IMAGE_URL } },
        ]
      : step.text,
    ...unknown(step),
  }),
  agent(step, id) {
    const calls = step.calls.map(({ name, input }, index) => ({
      id: `call_${id}_${index}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    }))
    return [
      {
        role: 'assistant',
        content: step.text ?? null,
        ...(step.reasoning && { reasoning_content: 'Weighing it up.' }),
        ...(calls.length > 0 && { tool_calls: calls }),
        ...unknown(step),
      },
      ...step.calls.map(({ output }, index) => ({
        role: 'tool',
        tool_call_id: `call_${id}_${index}`,
        content: output,
      })),
    ]
  },
}

export const openAiResponses: Renderer = {
  system: (content) => [{ type: 'message', role: 'developer', content }],
  user: (step) => ({
    type: 'message',
    role: 'user',
    content: [
      { type: 'input_text', text: step.text },
      ...when(step.image, { type: 'input_image', image_url: IMAGE_URL }),
    ],
    ...unknown(step),
  }),
  agent: (step, id) => [
    ...when(step.reasoning, { type: 'reasoning', id: `rs_${id}`, summary: [], encrypted_content: `sealed_${id}` }),
    ...when(step.search, {
      type: 'web_search_call',
      id: `ws_${id}`,
      status: 'completed',
      action: { type: 'search', query: step.search },
    }),
    ...when(step.text, {
      type: 'message',
      id: `msg_${id}`,
      role: 'assistant',
      phase: step.calls.length > 0 ? 'commentary' : 'final_answer',
      content: [{ type: 'output_text', text: step.text, annotations: [] }],
      ...unknown(step),
    }),
    ...step.calls.map(({ name, input }, index) => ({
      type: 'function_call',
      id: `fc_${id}_${index}`,
      call_id: `call_${id}_${index}`,
      name,
      arguments: JSON.stringify(input),
      ...unknown(step),
    })),
    ...step.calls.map(({ output }, index) => ({
      type: 'function_call_output',
      call_id: `call_${id}_${index}`,
      output,
    })),
  ],
}
