import type { Command } from 'commander'
import { InputError } from '../core/input-error.js'
import { oneLine } from '../core/text/clip.js'
import type { Store } from '../store/store.js'
import { StoreError } from '../store/store-error.js'
import { conversationOption } from './arguments.js'
import { resolveConversation, withStore } from './open.js'
import { forTerminal } from './receipt.js'

export interface ConversationFlags {
  conversation?: string
}

export const onConversation = (command: Command): Command => command.addOption(conversationOption())

/** Runs `action` on the conversation that the flags name, with all that its transcript holds by now. */
export function withCurrent<Result>(
  { conversation }: ConversationFlags,
  action: (store: Store, id: string) => Promise<Result>,
): Promise<Result> {
  return withStore(async (store) => {
    const info = await resolveConversation(store, conversation)
    const { catchUp } = await import('../service/keep-current.js')
    await catchUp(store, info).catch((error) => {
      if (error instanceof StoreError || !(error instanceof InputError || 'syscall' in error)) throw error
      process.stderr.write(
        oneLine(`threadkeep: using what is stored, since ${info.source} cannot be read: ${error.message}`).concat('\n'),
      )
    })
    if (conversation === undefined)
      process.stderr.write(`${forTerminal(oneLine(`Conversation ${info.id}${info.title ? `: ${info.title}` : ''}`))}\n`)
    return action(store, info.id)
  })
}
