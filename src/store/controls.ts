import type { HumanControl } from '../core/conversation/control.js'
import { changing, raiseRevision, selectConversation } from './conversations.js'
import { digestOf } from './digest.js'
import type { Engine } from './engines/engine.js'
import type { Store } from './store.js'
import { fromJson, optionalText, type Queries, toJson } from './tables.js'

/** A project's rules bind each of its conversations. */
export const raiseProjectRevisions = (trx: Queries, folder: string) =>
  trx
    .updateTable('conversations')
    .set((row) => ({ revision: row('revision', '+', 1) }))
    .where('folder', '=', folder)
    .execute()

export function controls(engine: Engine): Pick<Store, 'addControl' | 'controls' | 'projectRules' | 'setProjectRule'> {
  const { db } = engine

  async function projectRules(folder: string): Promise<string[]> {
    const rows = await db
      .selectFrom('project_rules')
      .select('text')
      .where('folder', '=', toJson(folder))
      .orderBy('id')
      .execute()
    return rows.map(({ text }) => fromJson(text))
  }

  return {
    projectRules,
    addControl: (id, control) =>
      changing(engine, id, async (trx, row) => {
        await trx
          .insertInto('controls')
          .values({ conversation: id, body: toJson(control) })
          .execute()
        await raiseRevision(trx, row)
      }),
    async controls(id) {
      const folder = optionalText((await selectConversation(db, id).executeTakeFirst())?.folder ?? null)
      const rules = folder === undefined ? [] : await projectRules(folder)
      const own = await db.selectFrom('controls').select('body').where('conversation', '=', id).orderBy('id').execute()
      return [
        ...rules.map((text): HumanControl => ({ action: 'add-rule', text, afterRef: 0 })),
        ...own.map(({ body }) => fromJson<HumanControl>(body)),
      ]
    },
    setProjectRule: (folder, text, holds) =>
      db.transaction().execute(async (trx) => {
        const key = { folder: toJson(folder), digest: digestOf(text) }
        const change = holds
          ? trx
              .insertInto('project_rules')
              .values({ ...key, text: toJson(text) })
              .onConflict((conflict) => conflict.doNothing())
          : trx.deleteFrom('project_rules').where((rule) => rule.and(key))
        await change.execute()
        await raiseProjectRevisions(trx, key.folder)
      }),
  }
}
