import type { Message } from '../message.js'

export const ROUNDS = 5

/** Text that should still be there, word for word, after the last round. */
export type Probes = Record<'rules' | 'openRequests' | 'facts', string[]>

export interface Trial {
  /** The new messages of each round. */
  rounds: Message[][]
  probes: Probes
}

export interface Scenario {
  title: string
  description: string
  budget: number
  trials: Iterable<Trial>
}

/** Shares out whole turns evenly. */
export function inRounds(system: Message, turns: readonly Message[][]): Message[][] {
  const start = (round: number) => Math.floor((round * turns.length) / ROUNDS)
  return Array.from({ length: ROUNDS }, (_, round) => [
    ...(round === 0 ? [system] : []),
    ...turns.slice(start(round), start(round + 1)).flat(),
  ])
}
