import { object } from '../strict-provider/wire.js'
import { dataEvent, pieces } from './sse.js'
import type { Answer, Wire } from './types.js'

export const CREATED = 1_800_000_000

const finishOf = ({ stop, calls }: Answer) => (stop ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop')

const callsOf = ({ calls }: Answer) =>
  calls.map(({ id, name, input }) => ({ id, type: 'function', function: { name, arguments: JSON.stringify(input) } }))

const usageOf = ({ usage: { input, cached, output } }: Answer) => ({
  prompt_tokens: input,
  completion_tokens: output,
  total_tokens: input + output,
  prompt_tokens_details: { cached_tokens: cached },
})

export const openAiChat: Wire = {
  body: (answer, { model }) => ({
    id: `chatcmpl-${answer.id}`,
    object: 'chat.completion',
    created: CREATED,
    model,
    choices: [
      {
        index: 0,
        message: {
          role: 'assistant',
          content: answer.text ?? null,
          reasoning_content: answer.thinking,
          tool_calls: answer.calls.length > 0 ? callsOf(answer) : undefined,
        },
        finish_reason: finishOf(answer),
      },
    ],
    usage: usageOf(answer),
  }),
  events(answer, { model, body }) {
    const chunk = { id: `chatcmpl-${answer.id}`, object: 'chat.completion.chunk', created: CREATED, model }
    const deltas = [
      { role: 'assistant', content: '' },
      ...pieces(answer.thinking ?? '').map((piece) => ({ reasoning_content: piece })),
      ...pieces(answer.text ?? '').map((piece) => ({ content: piece })),
      ...callsOf(answer).flatMap((call, index) => [
        { tool_calls: [{ index, ...call, function: { name: call.function.name, arguments: '' } }] },
        ...pieces(call.function.arguments).map((piece) => ({
          tool_calls: [{ index, function: { arguments: piece } }],
        })),
      ]),
    ]
    const chunks = [
      ...deltas.map((delta) => ({ ...chunk, choices: [{ index: 0, delta, finish_reason: null }] })),
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: finishOf(answer) }] },
      ...(object(body.stream_options).include_usage ? [{ ...chunk, choices: [], usage: usageOf(answer) }] : []),
    ]
    return [...chunks.map(dataEvent), 'data: [DONE]\n\n']
  },
  error: ({ status, type = status < 500 ? 'invalid_request_error' : 'server_error', message = type, param, code }) => ({
    error: { message, type, param: param ?? null, code: code ?? null },
  }),
  overflow: (tokens, window) => ({
    status: 400,
    code: 'context_length_exceeded',
    param: 'messages',
    message: `This model's maximum context length is ${window} tokens. However, your messages resulted in ${tokens} tokens.`,
  }),
}
