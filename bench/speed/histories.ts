import { Dice } from '../conversations/dice.js'
import { heldOutSentences } from '../conversations/held-out.js'
import { commit } from '../conversations/tool-steps.js'
import { agentTurn, chatTurn } from '../conversations/turns.js'
import { figure } from '../markdown.js'
import { callsOf, type Message, SYSTEM } from '../message.js'
import { sum } from '../numbers.js'
import { textTokens, tokensOf } from '../tokens.js'

/** Endless turns. */
export function* agentTurns(): Generator<Message[]> {
  const dice = new Dice(1)
  const say = heldOutSentences(dice)
  while (true) yield agentTurn(dice, say, dice.oneIn(8) ? [say.rule()] : [], dice.oneIn(3) ? commit(dice) : [])
}

/** Endless turns. */
export function* chatTurns(): Generator<Message[]> {
  const dice = new Dice(1)
  const say = heldOutSentences(dice)
  while (true) yield chatTurn(dice, say, dice.oneIn(15) ? [say.rule()] : [])
}

export function historyOf(turns: Iterable<Message[]>, tokens: number): Message[] {
  const history = [SYSTEM]
  let size = 0
  for (const turn of turns) {
    history.push(...turn)
    size += tokensOf(turn)
    if (size >= tokens) break
  }
  return history
}

export function describeMix(history: readonly Message[]): string {
  const said = (role: Message['role']) => history.filter((each) => each.role === role).map(({ content }) => content)
  const parts = Object.entries({
    'human text': said('user'),
    'agent prose': said('assistant'),
    calls: history.flatMap(callsOf).map((call) => call.function.arguments),
    'tool output': said('tool'),
  }).map(([name, texts]) => ({ name, tokens: sum(texts.map(textTokens)) }))
  const all = sum(parts.map(({ tokens }) => tokens))
  return parts.flatMap(({ name, tokens }) => (tokens > 0 ? `${figure((100 * tokens) / all)}% ${name}` : [])).join(', ')
}
