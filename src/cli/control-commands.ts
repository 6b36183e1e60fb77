import type { Command } from 'commander'
import type { HumanControl } from '../core/conversation/control.js'
import { InputError } from '../core/input-error.js'
import { excerpt } from '../core/text/excerpt.js'
import type { Store } from '../store/store.js'
import { type ConversationFlags, onConversation, withCurrent } from './current.js'
import { printLines } from './print.js'

type Steer = typeof import('../service/steer.js')

const quoted = (text: string) => `"${excerpt(text, 160)}"`
const DONE = { drop: 'Dropped', lift: 'Lifted', restore: 'Restored' }

function confirmation(control: HumanControl): string {
  if (control.action === 'add-rule') return `Added the rule ${quoted(control.text)}`
  if (control.action === 'pin') return `Pinned ${quoted(control.text)}`
  if (control.action === 'reword') return `Reworded ${control.item.id} to ${quoted(control.text)}`
  if (control.action !== 'redirect') return `${DONE[control.action]} ${control.item.id} ${quoted(control.item.text)}`
  const topics = [
    control.on ? `on ${quoted(control.on)}` : [],
    control.not ? `not on ${quoted(control.not)}` : [],
  ].flat()
  return topics.length > 0 ? `The focus is ${topics.join(', ')}` : 'The focus is cleared'
}

function steering(
  flags: ConversationFlags,
  act: (steer: Steer, store: Store, id: string) => Promise<HumanControl | string>,
) {
  return withCurrent(flags, async (store, id) => {
    const done = await act(await import('../service/steer.js'), store, id)
    printLines([typeof done === 'string' ? done : confirmation(done)])
    await (await import('../service/keep-current.js')).refreshDocuments(store, id)
  })
}

export function addControlCommands(program: Command): void {
  addCorrect(program.command('correct').description('add a rule, or reword, drop, lift or restore an item'))

  onConversation(program.command('redirect'))
    .description('say what the next briefing should favour, and what it may leave')
    .argument('[topic...]')
    .option('--not <topic>', 'what to leave')
    .option('--clear', 'end the last redirect')
    .action((words: string[], flags: ConversationFlags & { not?: string; clear?: true }) => {
      const topics = { on: words.length > 0 ? words.join(' ') : undefined, not: flags.not }
      if ((topics.on === undefined && topics.not === undefined) !== (flags.clear ?? false))
        throw new InputError('Give a topic, --not, or both. Or give --clear alone.')
      return steering(flags, ({ redirect }, store, id) => redirect(store, id, topics))
    })

  onConversation(program.command('pin'))
    .alias('override')
    .description('keep a text or an entry word for word in every briefing')
    .argument('[text...]')
    .option('--entry <ref>', 'pin the entry with this reference')
    .action((words: string[], flags: ConversationFlags & { entry?: string }) => {
      const { entry } = flags
      if (entry === undefined ? words.length === 0 : words.length > 0 || !/^\d+$/.test(entry))
        throw new InputError('Give a text, or else --entry with a reference such as 42.')
      return steering(flags, ({ pin }, store, id) => pin(store, id, entry ? Number(entry) : words.join(' ')))
    })

  onConversation(program.command('promote'))
    .description('make a rule bind every conversation in its project')
    .argument('<id>', "the rule's id")
    .option('--undo', "take it out of the project's rules")
    .action((ruleId: string, flags: ConversationFlags & { undo?: true }) =>
      steering(flags, async ({ promote, projectOf }, store, id) => {
        const rule = await promote(store, id, ruleId, !flags.undo)
        const folder = await projectOf(store, id)
        await (await import('../service/keep-current.js')).refreshProject(store, folder, id)
        return `${quoted(rule)} is ${flags.undo ? 'no longer' : 'now'} a rule of ${folder}`
      }),
    )
}

function addCorrect(correct: Command): void {
  onConversation(correct.command('add'))
    .description('add a rule')
    .argument('<text...>')
    .action((words: string[], flags: ConversationFlags) =>
      steering(flags, (steer, store, id) => steer.correct(store, id, { action: 'add', text: words.join(' ') })),
    )
  onConversation(correct.command('reword'))
    .description('put your words in the place of an item')
    .argument('<id>')
    .argument('<text...>')
    .action((item: string, words: string[], flags: ConversationFlags) =>
      steering(flags, (steer, store, id) =>
        steer.correct(store, id, { action: 'reword', id: item, text: words.join(' ') }),
      ),
    )
  for (const [action, description] of [
    ['drop', 'take out an item that is wrong or over'],
    ['lift', 'end a rule'],
    ['restore', 'undo a drop, lift or rewording, or reopen a request'],
  ] as const) {
    onConversation(correct.command(action))
      .description(description)
      .argument('<id>')
      .action((item: string, flags: ConversationFlags) =>
        steering(flags, (steer, store, id) => steer.correct(store, id, { action, id: item })),
      )
  }
}
