import type { Command } from 'commander'
import { InputError } from '../core/input-error.js'
import { conversationOption } from './arguments.js'
import { resolveConversation, withStore } from './open.js'
import { printLines } from './print.js'

export function addUndoCommand(program: Command): void {
  program
    .command('undo')
    .description("take back a stored conversation's last compaction")
    .addOption(conversationOption())
    .action(({ conversation }: { conversation?: string }) =>
      withStore(async (store) => {
        const { id } = await resolveConversation(store, conversation)
        const { undoStored } = await import('../service/stored-undo.js')
        const number = await undoStored(store, id)
        if (number === undefined) throw new InputError(`The conversation "${id}" has no compaction in use.`)
        printLines([`Undid compaction ${number} of ${id}. The messages since are kept.`])
      }),
    )
}
