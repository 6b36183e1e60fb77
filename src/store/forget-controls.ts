import type { HumanControl } from '../core/conversation/control.js'
import { raiseProjectRevisions } from './controls.js'
import { raiseRevision } from './conversations.js'
import { eraseObservations } from './forget-observations.js'
import { copying } from './quotes.js'
import type { Erased } from './store.js'
import { type ConversationRow, fromJson, type Queries, toJson } from './tables.js'

type Test = (text: string | undefined) => boolean

/** Erases the controls and project rules whose words are forgotten, or that belong to `refs`, and what they fed. */
export async function eraseControls(
  trx: Queries,
  row: ConversationRow,
  isForgotten: Test,
  refs: readonly number[] = [],
): Promise<Erased> {
  const isAt = (control: HumanControl) =>
    refs.includes(Math.min(control.afterRef, row.last_ref)) || ('ref' in control && refs.includes(control.ref ?? 0))
  const words = await deleteControls(trx, row.id, (control) => isAt(control) || wordsIn(control).some(isForgotten))
  await trx.deleteFrom('threads').where('conversation', '=', row.id).execute()
  await raiseRevision(trx, row)
  const isCopy = copying(words)
  const others = await deleteProjectRules(trx, row, (text) => isForgotten(text) || isCopy(text))
  return { conversations: [...new Set([row.id, ...others])] }
}

const wordsIn = (control: HumanControl): (string | undefined)[] =>
  control.action === 'redirect'
    ? [control.on, control.not]
    : ['text' in control ? control.text : undefined, 'item' in control ? control.item.text : undefined]

/** With the later controls that name them, and the compactions and observations made since. Returns the human's words in them. */
async function deleteControls(trx: Queries, id: string, goes: (control: HumanControl) => boolean): Promise<string[]> {
  const words: string[] = []
  const rows = await trx.selectFrom('controls').selectAll().where('conversation', '=', id).orderBy('id').execute()
  for (const row of rows) {
    const control = fromJson<HumanControl>(row.body)
    if (!goes(control) && !('item' in control && copying(words)(control.item.text))) continue
    if ('text' in control) words.push(control.text)
    await trx.deleteFrom('controls').where('id', '=', row.id).execute()
    // By time, since a control also binds a branch that is shorter than the log was when it was made.
    await blankCompactions(trx, id)
      .where('created_at', '>=', control.time ?? '')
      .execute()
    await eraseObservations(trx, id, { since: control.time })
  }
  return words
}

const blankCompactions = (trx: Queries, id: string) =>
  trx.updateTable('compactions').set({ messages: null }).where('conversation', '=', id)

/** Returns the project's conversations if a rule went, since it bound them all. */
async function deleteProjectRules(trx: Queries, { folder }: ConversationRow, goes: Test): Promise<string[]> {
  if (folder === null) return []
  const rules: string[] = []
  for (const { id, text } of await trx.selectFrom('project_rules').selectAll().where('folder', '=', folder).execute()) {
    if (!goes(fromJson(text))) continue
    rules.push(fromJson(text))
    await trx.deleteFrom('project_rules').where('id', '=', id).execute()
  }
  if (rules.length === 0) return []
  await raiseProjectRevisions(trx, folder)
  const isRule = copying(rules)
  const project = await trx.selectFrom('conversations').select('id').where('folder', '=', folder).execute()
  for (const { id } of project) {
    await deleteControls(trx, id, (control) => 'item' in control && isRule(control.item.text))
    await eraseObservations(trx, id, {})
    // A promotion has no time, but a briefing holds a rule word for word.
    const outputs = trx.selectFrom('compactions').select(['number', 'messages']).where('conversation', '=', id)
    for (const { number, messages } of await outputs.execute()) {
      const output = bare(messages ?? '')
      if (rules.some((rule) => output.includes(bare(toJson(rule)))))
        await blankCompactions(trx, id).where('number', '=', number).execute()
    }
  }
  return project.map(({ id }) => id)
}

/** Without what a briefing's layout or JSON may add. */
const bare = (json: string) => json.toLowerCase().replace(/\\n|[^\p{L}\p{N}]/gu, '')
