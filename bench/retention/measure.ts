import type { Contender } from '../contenders/contender.js'
import { callsOf, type Message, textsOf } from '../message.js'
import { tokensOf } from '../tokens.js'
import type { Probes, Trial } from './scenario.js'

/** How one contender did on one conversation. The booleans speak of all rounds, not only the last. */
export interface Run {
  probes: Probes
  /** The probes in the last output, whatever its size. None after a refusal. */
  found: Probes
  finalTokens: number
  withinBudget: boolean
  validPairs: boolean
  refused: boolean
  milliseconds: number
}

export async function measure(contender: Contender, { rounds, probes }: Trial, budget: number): Promise<Run> {
  const outputs: Message[][] = []
  let history: unknown[] = []
  let refused = false
  let milliseconds = 0
  for (const round of rounds) {
    const input = [...history, ...contender.encode(round)]
    const start = performance.now()
    const output = await contender.compact(input, budget)
    milliseconds += performance.now() - start
    refused ||= output === 'refused'
    history = output === 'refused' ? input : output
    outputs.push(contender.decode(history))
  }
  const last = outputs.at(-1) ?? []
  return {
    probes,
    found: probesIn(refused ? [] : last, probes),
    finalTokens: tokensOf(last),
    withinBudget: outputs.every((output) => tokensOf(output) <= budget),
    validPairs: outputs.every(hasValidPairs),
    refused,
    milliseconds,
  }
}

/** What a run is credited with: keeping things by ignoring the budget is not compaction. */
export const credited = (run: Run, kind: keyof Probes): number => (run.withinBudget ? run.found[kind].length : 0)

function probesIn(messages: readonly Message[], { rules, openRequests, facts }: Probes): Probes {
  const evenlySpaced = (text: string) => text.replace(/\s+/g, ' ')
  const text = evenlySpaced(messages.flatMap(textsOf).join('\n'))
  const isThere = (probe: string) => text.includes(evenlySpaced(probe))
  return { rules: rules.filter(isThere), openRequests: openRequests.filter(isThere), facts: facts.filter(isThere) }
}

/** Each call is answered at once, and each result answers a call. */
function hasValidPairs(messages: readonly Message[]): boolean {
  let awaited = new Set<string>()
  for (const message of messages) {
    if (message.role === 'tool' ? !awaited.delete(message.tool_call_id) : awaited.size > 0) return false
    if (message.role !== 'tool') awaited = new Set(callsOf(message).map(({ id }) => id))
  }
  return awaited.size === 0
}
