import type { Command } from 'commander'
import { resolveConversation, withStore } from './open.js'
import { printLines } from './print.js'

export function addForgetCommand(program: Command): void {
  program
    .command('forget')
    .description('erase a stored conversation, an entry or a control, and all that was derived from it')
    .argument('<id>', 'its id, or the start of it')
    .argument('[ref]', 'erase only the entry and controls at this reference, or a pin or added rule, such as pin-4')
    .addHelpText('after', "\nThis cannot be undone. An agent's own transcript is left as it is.")
    .action(run)
}

async function run(idOrPrefix: string, ref: string | undefined): Promise<void> {
  const { forgetConversation, forgetEntry } = await import('../service/manage.js')
  const { referenceOf } = await import('../service/recall.js')
  await withStore(async (store) => {
    // Repeating the command must not take the id for the start of another, and it finishes an interrupted scrub.
    const id = (await store.isForgotten(idOrPrefix)) ? idOrPrefix : (await resolveConversation(store, idOrPrefix)).id
    if (ref === undefined) {
      await forgetConversation(store, id)
      return printLines([`Forgot ${id}.`])
    }
    if (/^[a-z]+-\d/.test(ref)) {
      const { forgetItem } = await import('../service/forget-item.js')
      const { isReused } = await forgetItem(store, id, ref)
      return printLines([`Forgot ${ref} of ${id}.${isReused ? ' Another item has that id too, and is kept.' : ''}`])
    }
    const refs = await forgetEntry(store, id, referenceOf(ref))
    const named = refs.map((each) => `[${each}]`).join(' ')
    printLines([`Forgot ${named} of ${id}${refs.length > 1 ? ', which share one message' : ''}.`])
  })
}
