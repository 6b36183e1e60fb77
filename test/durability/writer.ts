import { writeSync } from 'node:fs'
import { openConversation, StoreError } from '../../src/node.js'

// Appends pairs of messages, and prints the name of each pair once it is acknowledged.
const [home, name, count, padding] = process.argv.slice(2)
try {
  const conversation = await openConversation('shared', { home })
  for (let index = 0; index < Number(count); index++) {
    const pair = `${name}-${index}`
    await conversation.append([
      { role: 'user', content: pair },
      { role: 'assistant', content: `${pair} ${'pad '.repeat(Number(padding))}` },
    ])
    writeSync(1, `${pair}\n`)
  }
  await conversation.close()
} catch (error) {
  if (!(error instanceof StoreError)) throw error
  writeSync(2, error.message)
  process.exitCode = 2
}
