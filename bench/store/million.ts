import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { openConversation } from '../../src/node.js'
import { Dice } from '../conversations/dice.js'
import { heldOutSentences } from '../conversations/held-out.js'
import { chatTurn } from '../conversations/turns.js'
import { figure, print, table } from '../markdown.js'
import { timeInTurn } from '../speed/timing.js'

const MESSAGES = 1_000_000
const BATCH = 5000
const LENGTH = 120
const QUERIES = { 'A rare word': 'order4217', 'A rare and a common word': 'the order4217', 'A common word': 'the' }

export async function reportMillion(): Promise<void> {
  const home = mkdtempSync(join(tmpdir(), 'threadkeep-bench-'))
  const conversation = await openConversation('bench', { home })
  try {
    const dice = new Dice(1)
    const say = heldOutSentences(dice)
    const talk = Array.from({ length: BATCH / 2 }, () => chatTurn(dice, say, [])).flat()
    for (let count = 0; count < MESSAGES; count += talk.length)
      await conversation.append(
        talk.map(({ role, content }, at) => ({
          role,
          content: `order${(count + at) % 100_003} ${content.slice(0, LENGTH)}`,
        })),
      )
    const task = (work: () => unknown) => ({ prepare: () => work, warmUps: 2, samples: 9 })
    const [lookup = 0, ...searches] = await timeInTurn([
      task(() => conversation.recall(MESSAGES / 2)),
      ...Object.values(QUERIES).map((query) => task(() => conversation.search(query))),
    ])
    print(
      '## Search over a million messages',
      table(
        ['', 'ms', 'x a lookup'],
        ['A lookup by reference', ...Object.keys(QUERIES)].map((name, at) => {
          const time = [lookup, ...searches][at] ?? 0
          return [name, figure(time), figure(time / lookup)]
        }),
      ),
    )
  } finally {
    await conversation.close()
    rmSync(home, { recursive: true })
  }
}
