import { readdirSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { parseText, readConversation } from '../../src/formats/index.js'
import { Dice } from '../conversations/dice.js'
import { heldOutSentences } from '../conversations/held-out.js'
import { type Message, SYSTEM } from '../message.js'
import { tokensOf } from '../tokens.js'
import { turnsOf } from './entries-to-turns.js'
import { inRounds, ROUNDS, type Scenario, type Trial } from './scenario.js'

const BUDGET = 8000
const RULES = 4

type OnSkip = (file: string, reason: string) => void

export const folderScenario = (folder: string, onSkip: OnSkip): Scenario => ({
  title: 'Your conversations',
  description:
    `They have no labels, so ${RULES} held-out rules are planted in the prompts of the first two rounds, and a held-out ` +
    'request in the last prompt, whose closing reply is removed. Every contender gets the same OpenAI Chat messages, ' +
    "without the host's own text, reasoning or attachments.",
  budget: BUDGET,
  trials: trialsIn(folder, onSkip),
})

/** One at a time, since a folder of transcripts can be larger than memory. */
function* trialsIn(folder: string, onSkip: OnSkip): Generator<Trial> {
  const dice = new Dice(1)
  for (const path of filesIn(folder, onSkip)) {
    const turns = usableTurns(path)
    if (typeof turns === 'string') onSkip(relative(folder, path), turns)
    else yield withProbes(turns, dice)
  }
}

function filesIn(folder: string, onSkip: OnSkip): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .flatMap((entry) => {
        const path = join(folder, entry.name)
        return entry.isDirectory() ? filesIn(path, onSkip) : entry.isFile() ? [path] : []
      })
      .sort()
  } catch (error) {
    onSkip(folder, unreadable(error))
    return []
  }
}

/** The turns of a file, or why it cannot be used. */
function usableTurns(path: string): Message[][] | string {
  try {
    const turns = turnsOf(readConversation(parseText(readFileSync(path, 'utf8')).value).entries)
    if (turns.length < ROUNDS) return `Fewer than ${ROUNDS} turns`
    return tokensOf(turns.flat()) < 2 * BUDGET ? 'Under twice the budget' : turns
  } catch (error) {
    return unreadable(error)
  }
}

const unreadable = (error: unknown) => `Unreadable (${error instanceof Error ? error.message : error})`

function withProbes(turns: Message[][], dice: Dice): Trial {
  const say = heldOutSentences(dice)
  const plant = ([prompt]: Message[], sentence: string) => {
    if (prompt) prompt.content = dice.shuffled([prompt.content, sentence]).join('\n\n')
    return sentence
  }
  const earlyTurn = dice.deck(turns.slice(0, Math.floor((2 * turns.length) / ROUNDS)))
  const rules = Array.from({ length: RULES }, () => plant(earlyTurn(), say.rule()))
  const lastTurn = turns.at(-1) ?? []
  while (lastTurn.at(-1)?.role === 'assistant') lastTurn.pop()
  const openRequests = [plant(lastTurn, say.request())]
  return { rounds: inRounds(SYSTEM, turns), probes: { rules, openRequests, facts: [] } }
}
