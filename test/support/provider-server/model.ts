import { strictProviderFaults } from '../strict-provider/index.js'
import { items, type Json, object } from '../strict-provider/wire.js'
import { checkBinding } from './binding.js'
import { createMeasurer, systemOf, textsOf, textTokens } from './context.js'
import { outputOf } from './openai-responses.js'
import type { Answer, Api, Exchange, ProviderRequest, Reply } from './types.js'

const MOST_CACHE_MARKERS = 4

const isSystem = ({ role }: Json) => role === 'system' || role === 'developer'
const isResult = (message: Json) =>
  message.role === 'tool' ||
  String(message.type).endsWith('_call_output') ||
  items(message.content).some(({ type }) => type === 'tool_result')

/** What the provider remembers between requests: its cache, and what it has said. */
export class Model {
  #count = 0
  readonly #measure = createMeasurer()
  readonly #cache = new Set<string>()
  readonly #lastPrefix = new Map<Api, string>()
  readonly #storedItems = new Map<unknown, Json>()
  readonly #storedResponses = new Map<unknown, Json[]>()
  /** The signature of the thinking behind a call or an item, by its id. */
  readonly #thoughtBehind = new Map<unknown, string>()

  /** Reads and checks a request. `answer` accepts it, which also puts it in the cache. */
  read(api: Api, exchange: Exchange, body: Json): { request: ProviderRequest; answer(reply: Reply): Answer } {
    const messages = api === 'openai-responses' ? this.#input(body) : items(body.messages)
    const prefixes = this.#measure(body, messages)
    const whole = prefixes.at(-1) ?? { key: '', tokens: 0 }
    const binding = checkBinding(body, messages)
    const last = messages.findLast((message) => !isSystem(message)) ?? {}
    const request: ProviderRequest = {
      ...exchange,
      api,
      index: this.#count++,
      body,
      model: String(body.model),
      stream: body.stream === true,
      messages,
      toolNames: items(body.tools).map((tool) => String(tool.name ?? object(tool.function).name ?? tool.type)),
      get text() {
        return textsOf([systemOf(body), messages]).join('\n')
      },
      lastText: textsOf(last).join('\n'),
      afterTool: isResult(last),
      tokens: whole.tokens,
      extendsPrevious: prefixes.some(({ key }) => key === this.#lastPrefix.get(api)),
      faults: [
        ...strictProviderFaults(api, messages),
        ...binding.faults,
        ...this.#lostThinking(api, messages),
        ...(api === 'anthropic' ? anthropicFaults(body, last) : []),
      ],
    }
    this.#lastPrefix.set(api, whole.key)

    const answer = (reply: Reply): Answer => {
      const id = String(request.index).padStart(8, '0')
      const calls = (reply.calls ?? []).map((call, index) => ({
        id: call.id ?? `${api === 'anthropic' ? 'toolu' : 'call'}_${id}_${index}`,
        name: call.name,
        input: call.input ?? {},
      }))
      const input = reply.usage?.input ?? whole.tokens
      const cached = Math.min(input, prefixes.findLast(({ key }) => this.#cache.has(key))?.tokens ?? 0)
      const output = textTokens(textsOf([reply.thinking, reply.text, calls]).join(' '))
      for (const { key } of prefixes) this.#cache.add(key)
      const signature = binding.sign(reply.thinking ?? '')
      const usage = { input, cached, output, ...reply.usage }
      const made = { ...reply, id, calls, extra: reply.extra ?? [], signature, usage }
      this.#remember(request, made)
      return made
    }
    return { request, answer }
  }

  #input({ input, previous_response_id }: Json): Json[] {
    const given = typeof input === 'string' ? [{ role: 'user', content: input }] : items(input)
    const resolved = given.map((item) => {
      const isReference = item.type === 'item_reference' || (item.type === 'reasoning' && !item.encrypted_content)
      return (isReference && this.#storedItems.get(item.id)) || item
    })
    return [...(this.#storedResponses.get(previous_response_id) ?? []), ...resolved]
  }

  #remember({ api, body, messages }: ProviderRequest, answer: Answer): void {
    const output = api === 'openai-responses' ? outputOf(answer) : []
    if (answer.thinking !== undefined)
      for (const { id } of [...answer.calls, ...output]) this.#thoughtBehind.set(id, answer.signature)
    if (api !== 'openai-responses' || body.store === false) return
    for (const item of output) this.#storedItems.set(item.id, item)
    this.#storedResponses.set(`resp_${answer.id}`, [...messages, ...output])
  }

  #lostThinking(api: Api, messages: Json[]): string[] {
    const parts = api === 'anthropic' ? messages.flatMap(({ content }) => items(content)) : messages
    const present = new Set(parts.map((part) => part.signature ?? part.encrypted_content))
    const isLost = (id: unknown) => this.#thoughtBehind.has(id) && !present.has(this.#thoughtBehind.get(id))
    const last = messages.findLast((message) => !isSystem(message)) ?? {}
    if (api === 'anthropic')
      return items(last.content).some(({ tool_use_id }) => isLost(tool_use_id))
        ? ['A15: an open tool loop lost its thinking']
        : []
    return [
      ...messages.filter(({ id }) => isLost(id)).map(({ id }) => `R2: ${id} is without its required 'reasoning' item`),
      ...(isLost(last.call_id) ? ['R3: the open turn lost its reasoning'] : []),
    ]
  }
}

function anthropicFaults(body: Json, last: Json): string[] {
  const blocks = [body.tools, body.system, ...items(body.messages).map(({ content }) => content)].flatMap(items)
  const markers = [body, ...blocks].filter(({ cache_control }) => cache_control)
  return [
    ...(last.role === 'assistant' ? ['A7: the history ends with an assistant message'] : []),
    ...(markers.length > MOST_CACHE_MARKERS ? ['A29: too many cache markers'] : []),
  ]
}
