import { items, type Json } from '../strict-provider/wire.js'
import { CREATED, openAiChat } from './openai-chat.js'
import { namedEvent, pieces } from './sse.js'
import type { Answer, Failure, ProviderRequest, Wire } from './types.js'

export function outputOf({ id, thinking, signature, text, calls, extra }: Answer): Json[] {
  const summary = thinking ? [{ type: 'summary_text', text: thinking }] : []
  const content = [{ type: 'output_text', text, annotations: [] }]
  return [
    ...(thinking === undefined ? [] : [{ type: 'reasoning', id: `rs_${id}`, summary, encrypted_content: signature }]),
    ...extra,
    ...(text ? [{ type: 'message', id: `msg_${id}`, role: 'assistant', status: 'completed', content }] : []),
    ...calls.map(({ id: call_id, name, input }, index) => ({
      ...(typeof input === 'string'
        ? { type: 'custom_tool_call', id: `ctc_${id}_${index}`, input }
        : { type: 'function_call', id: `fc_${id}_${index}`, arguments: JSON.stringify(input) }),
      call_id,
      name,
      status: 'completed',
    })),
  ]
}

/** How an item opens in a stream, and the events that fill it. */
function streamed(item: Json): [Json, Json[]] {
  const filling = (name: string, key: string, text: unknown, place: Json = {}) => [
    ...pieces(String(text)).map((delta) => ({ type: `response.${name}.delta`, ...place, delta })),
    { type: `response.${name}.done`, ...place, [key]: text },
  ]
  const parts = (list: unknown, partName: string, textName: string, indexKey: string) =>
    items(list).flatMap((part, index) => [
      { type: `response.${partName}.added`, [indexKey]: index, part: { ...part, text: '' } },
      ...filling(textName, 'text', part.text, { [indexKey]: index }),
      { type: `response.${partName}.done`, [indexKey]: index, part },
    ])
  const open = { ...item, status: 'in_progress' }
  switch (item.type) {
    case 'message':
      return [{ ...open, content: [] }, parts(item.content, 'content_part', 'output_text', 'content_index')]
    case 'reasoning':
      return [
        { type: 'reasoning', id: item.id, summary: [] },
        parts(item.summary, 'reasoning_summary_part', 'reasoning_summary_text', 'summary_index'),
      ]
    case 'function_call':
      return [{ ...open, arguments: '' }, filling('function_call_arguments', 'arguments', item.arguments)]
    case 'custom_tool_call':
      return [{ ...open, input: '' }, filling('custom_tool_call_input', 'input', item.input)]
    default:
      return [item, []]
  }
}

const started = (id: string, model: string) => ({
  id: `resp_${id}`,
  object: 'response',
  created_at: CREATED,
  model,
  status: 'in_progress',
  error: null,
  incomplete_details: null,
  output: [],
  usage: null,
})

const streamOf = (response: Json, events: Json[]) =>
  [{ type: 'response.created', response }, { type: 'response.in_progress', response }, ...events].map(
    (event, sequence_number) => namedEvent({ ...event, sequence_number }),
  )

/** A stream that opens well and then fails. */
export function failingEvents(failure: Failure, { index, model }: ProviderRequest): string[] {
  const response = started(`failed${index}`, model)
  const error = { code: failure.code, message: failure.message }
  return streamOf(response, [
    { type: 'error', ...openAiChat.error(failure) },
    { type: 'response.failed', response: { ...response, status: 'failed', error } },
  ])
}

export const openAiResponses: Wire = {
  body: (answer, { model }) => ({
    ...started(answer.id, model),
    status: answer.stop ? 'incomplete' : 'completed',
    incomplete_details: answer.stop ? { reason: 'max_output_tokens' } : null,
    output: outputOf(answer),
    usage: {
      input_tokens: answer.usage.input,
      input_tokens_details: { cached_tokens: answer.usage.cached },
      output_tokens: answer.usage.output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: answer.usage.input + answer.usage.output,
    },
  }),
  events(answer, request) {
    const response = this.body(answer, request)
    return streamOf(started(answer.id, request.model), [
      ...outputOf(answer).flatMap((item, output_index) => {
        const [opening, events] = streamed(item)
        return [
          { type: 'response.output_item.added', output_index, item: opening },
          ...events.map((event) => ({ ...event, item_id: item.id, output_index })),
          { type: 'response.output_item.done', output_index, item },
        ]
      }),
      { type: `response.${response.status}`, response },
    ])
  },
  error: openAiChat.error,
  overflow: () => ({
    status: 400,
    code: 'context_length_exceeded',
    param: 'input',
    message: 'Your input exceeds the context window of this model.',
  }),
}
