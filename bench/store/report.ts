import { mkdtempSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { openConversation } from '../../src/node.js'
import { figure, print, table } from '../markdown.js'
import { timeInTurn } from '../speed/timing.js'

const MEGABYTES = [1, 100]
const ROUNDS_IN_A_BATCH = 100
const LINES_IN_A_RESULT = 100

/** A call and a result of about 5 kB, with names that keep the index growing. */
function round(number: number): unknown[] {
  const id = `call_${number}`
  const lines = Array.from({ length: LINES_IN_A_RESULT }, (_, line) => {
    const name = ((number * LINES_IN_A_RESULT + line) * 7919) % 200_003
    return `export const value${name} = compute(${line}, 'option')`
  })
  return [
    { role: 'assistant', content: [{ type: 'tool_use', id, name: 'read', input: { path: `src/file${number}.ts` } }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: lines.join('\n') }] },
  ]
}

async function historyOf(megabytes: number, home: string) {
  const conversation = await openConversation('bench', { home })
  let rounds = 0
  const next = () => round(rounds++)
  for (let bytes = 0; bytes < megabytes * 1e6; ) {
    const batch = Array.from({ length: ROUNDS_IN_A_BATCH }, next).flat()
    bytes += JSON.stringify(batch).length
    await conversation.append(batch)
  }
  return { conversation, next, fileBytes: statSync(join(home, 'store.db')).size }
}

type History = Awaited<ReturnType<typeof historyOf>>

export async function reportStore(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'threadkeep-bench-'))
  try {
    const stores: History[] = []
    for (const size of MEGABYTES) stores.push(await historyOf(size, join(folder, String(size))))
    const time = (work: (store: History) => () => unknown) =>
      timeInTurn(stores.map((store) => ({ prepare: () => work(store), warmUps: 20, samples: 200 })))
    const rows = {
      'Append a call and its result': await time(({ conversation, next }) => {
        const messages = next()
        return () => conversation.append(messages)
      }),
      'Recall a call': await time(
        ({ conversation }) =>
          () =>
            conversation.recall(201),
      ),
      'Search for a rare word': await time(
        ({ conversation }) =>
          () =>
            conversation.search('file100'),
      ),
    }
    print(
      '## The store',
      table(
        ['Median', ...MEGABYTES.map((size) => `At ${size} MB`), 'Ratio'],
        Object.entries(rows).map(([name, [small = 0, large = 0]]) => [
          name,
          `${figure(small)} ms`,
          `${figure(large)} ms`,
          `${(large / small).toFixed(2)}x`,
        ]),
      ),
      `The target for an append is 2x. The larger store's file is ${figure((stores.at(-1)?.fileBytes ?? 0) / 1e6)} MB.`,
    )
    for (const { conversation } of stores) await conversation.close()
  } finally {
    rmSync(folder, { recursive: true })
  }
}
