import { type Checker, edited, type Json, unchangedPrefix } from './wire.js'

const isOutput = ({ type }: Json) => String(type).endsWith('_call_output')
const isCall = (item: Json) => String(item.type).endsWith('_call') && item.call_id !== undefined
const isByModel = (item: Json | undefined) =>
  item !== undefined && (item.role === 'assistant' || item.type === 'reasoning' || String(item.type).endsWith('_call'))

export const checkOpenAiResponses: Checker = (input, original) => {
  const faults: string[] = []
  const owed = new Set<unknown>()
  for (const [index, item] of input.entries()) {
    if (isCall(item)) owed.add(item.call_id)
    if (isCall(item) && !/^.{1,64}$/s.test(String(item.call_id))) faults.push(`R1: bad call_id at ${index}`)
    if (isOutput(item) && !owed.delete(item.call_id)) faults.push(`R1: no tool call found for the output at ${index}`)
    if (item.type === 'reasoning' && !isByModel(input[index + 1]))
      faults.push(`R2: reasoning without its following item at ${index}`)
    if (item.type === 'web_search_call' && !item.id) faults.push(`R4: server call without its id at ${index}`)
    if (item.role === 'user' && item.phase) faults.push(`R7: phase on a user message at ${index}`)
    if (item.type === 'compaction_trigger' && index < input.length - 1)
      faults.push('R11: compaction_trigger is not last')
  }
  for (const id of owed) faults.push(`R1: no tool output found for ${id}`)
  return original ? [...faults, ...bindingFaults(input, original)] : faults
}

function bindingFaults(input: Json[], original: Json[]): string[] {
  const intact = unchangedPrefix(input, original)
  const present = new Set(input.map(({ id }) => id))
  const producer = producers(original)
  const isLoopOpen = isOutput(input.findLast(({ role }) => role !== 'system' && role !== 'developer') ?? {})
  const turnStart = input.findLastIndex(({ role }) => role === 'user')
  const faults = edited(input, original, ({ id }) => id).map((id) => `R4: item ${id} was modified`)
  for (const [index, item] of input.entries()) {
    const lost = (key: unknown) => producer.has(key) && !present.has(producer.get(key))
    if (item.type === 'reasoning' && index >= intact) faults.push(`R5: reasoning follows a changed prefix at ${index}`)
    if (lost(item.id)) faults.push(`R2: item without its reasoning item at ${index}`)
    if (isLoopOpen && index > turnStart && isCall(item) && lost(item.call_id))
      faults.push(`R3: the open turn lost its reasoning at ${index}`)
    const hadPhase = () => original.some(({ phase, content }) => phase && content === item.content)
    if (item.role === 'assistant' && !item.phase && hadPhase()) faults.push(`R7: phase is missing at ${index}`)
  }
  return faults
}

/** The id of the reasoning item that produced each item, by the item's id and by its call id. */
function producers(input: Json[]): Map<unknown, unknown> {
  const producer = new Map<unknown, unknown>()
  let reasoning: unknown
  for (const item of input) {
    if (item.type === 'reasoning') reasoning = item.id
    else if (!isByModel(item)) reasoning = undefined
    else if (reasoning) for (const key of [item.id, item.call_id]) if (key) producer.set(key, reasoning)
  }
  return producer
}
