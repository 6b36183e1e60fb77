import { Dice } from '../conversations/dice.js'
import { noun, symbol } from '../conversations/filler.js'
import { heldOutSentences, typed } from '../conversations/held-out.js'
import { commit, lookAround, runTests, shell, write } from '../conversations/tool-steps.js'
import { agentTurn, chatTurn } from '../conversations/turns.js'
import { type Message, SYSTEM, user } from '../message.js'
import { inRounds, type Scenario, type Trial } from './scenario.js'

const SEEDS = Array.from({ length: 20 }, (_, index) => index + 1)
const AGENT = { turns: 20, rules: 10 }
const CHAT = { turns: 150, rules: 30 }

/** The rules of each turn: one each, in turns picked at random. */
const scattered = (dice: Dice, rules: readonly string[], turns: number): string[][] =>
  dice.shuffled(Array.from({ length: turns }, (_, index) => rules.slice(index, index + 1)))

function agentTrial(seed: number): Trial {
  const dice = new Dice(seed)
  const say = heldOutSentences(dice)
  const rules = Array.from({ length: AGENT.rules }, say.rule)
  const request = say.request()
  const facts = {
    branch: `fix/${noun(dice)}-${dice.between(100, 999)}`,
    job: `b${dice.hex(6)}`,
    commit: dice.hex(7),
    newFile: `${symbol(dice)}Migration.ts`,
    failure: `AssertionError: expected ${dice.between(1000, 4999)} to equal ${dice.between(5000, 9999)}`,
  }
  const jobStarted = `Command running in background with ID: ${facts.job}`
  const plantedByTurn = new Map<number, Message[]>([
    [1, shell(dice, `git checkout -b ${facts.branch}`, `Switched to a new branch '${facts.branch}'`)],
    [6, shell(dice, 'npm run dev', jobStarted, { run_in_background: true })],
    [14, commit(dice, facts.branch, facts.commit)],
    [17, write(dice, `scripts/${facts.newFile}`)],
  ])
  const finished = scattered(dice, rules, AGENT.turns - 1).map((turnRules, turn) =>
    agentTurn(dice, say, turnRules, plantedByTurn.get(turn)),
  )
  const unfinished = [
    user(request),
    ...runTests(dice, facts.failure),
    ...dice.several(1, 12, () => lookAround(dice)).flat(),
  ]
  return {
    rounds: inRounds(SYSTEM, [...finished, unfinished]),
    probes: { rules, openRequests: [request], facts: Object.values(facts) },
  }
}

function chatTrial(seed: number): Trial {
  const dice = new Dice(seed)
  const say = heldOutSentences(dice)
  const rules = Array.from({ length: CHAT.rules }, say.rule)
  const request = say.request()
  const finished = scattered(dice, rules, CHAT.turns - 1).map((turnRules) => chatTurn(dice, say, turnRules))
  return {
    rounds: inRounds(SYSTEM, [...finished, [user(typed([say.talk(), request]))]]),
    probes: { rules, openRequests: [request], facts: [] },
  }
}

export const generatedScenarios = (): Scenario[] => [
  {
    title: 'Agent session',
    description:
      `${AGENT.turns} turns of tool calls with ${AGENT.rules} held-out rules, ending in the middle of a tool loop. The facts ` +
      "are the branch, a running job's id, the last commit, a new file and the last failing test's line.",
    budget: 8000,
    trials: SEEDS.map(agentTrial),
  },
  {
    title: 'Long chat',
    description: `${CHAT.turns} turns of held-out talk, questions and requests, with ${CHAT.rules} held-out rules among them.`,
    budget: 4000,
    trials: SEEDS.map(chatTrial),
  },
]
