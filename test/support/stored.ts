import { expect, onTestFinished } from 'vitest'
import { type ConversationOptions, openConversation, type StoredConversation } from '../../src/node.js'
import { scratchFolder } from './command.js'
import { render, type Script } from './histories/index.js'

/** A stored conversation that holds a script, and is closed when the test ends. */
export async function storedWith(
  script: Script,
  options?: ConversationOptions,
  id = 'shop',
): Promise<StoredConversation> {
  const conversation = await openConversation(id, { home: scratchFolder(), format: 'anthropic', ...options })
  onTestFinished(() => conversation.close())
  await conversation.append(render(script, 'anthropic'))
  return conversation
}

/** The id of the one item of a kind that holds some text. */
export async function idOf(conversation: StoredConversation, kind: string, text: string): Promise<string> {
  const found = (await conversation.ledger()).filter((item) => item.kind === kind && item.text.includes(text))
  expect(found).toHaveLength(1)
  return found[0]?.id as string
}
