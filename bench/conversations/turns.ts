import { assistant, type Message, user } from '../message.js'
import type { Dice } from './dice.js'
import { prose } from './filler.js'
import { type Sentences, typed } from './held-out.js'
import { anyWork } from './tool-steps.js'

/** A request, about ten calls and a closing reply. The rules fall anywhere in the prompt; `planted` ends the work. */
export function agentTurn(dice: Dice, say: Sentences, rules: string[], planted: Message[] = []): Message[] {
  const prompt = dice.shuffled([say.request(), ...dice.several(1, 4, say.talk), ...rules])
  const work = dice.several(5, 15, () => anyWork(dice)).flat()
  return [user(typed(prompt)), ...work, ...planted, assistant(prose(dice, 8, 18))]
}

/** Talk with a question or request in it, and a reply. The rules fall anywhere in the prompt. */
export function chatTurn(dice: Dice, say: Sentences, rules: string[]): Message[] {
  const ask = dice.pick([say.question, say.request])
  const prompt = dice.shuffled([ask(), ...dice.several(2, 8, say.talk), ...rules])
  return [user(typed(prompt)), assistant(prose(dice, 4, 12))]
}
