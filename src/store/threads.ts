import { locked } from './conversations.js'
import type { Engine } from './engines/engine.js'
import type { RegisteredThread, Store } from './store.js'
import { fromJson, toJson } from './tables.js'

export function threads(engine: Engine): Pick<Store, 'registerThreads' | 'threads'> {
  return {
    registerThreads: (id, threads) =>
      locked(engine, id, async (trx) => {
        await trx.deleteFrom('threads').where('conversation', '=', id).execute()
        for (const [position, thread] of threads.entries())
          await trx
            .insertInto('threads')
            .values({ conversation: id, position, body: toJson(thread) })
            .execute()
      }),
    async threads() {
      const rows = await engine.db
        .selectFrom('threads')
        .selectAll()
        .orderBy('conversation')
        .orderBy('position')
        .execute()
      return rows.map(({ conversation, body }) => ({
        ...fromJson<RegisteredThread>(body),
        conversationId: conversation,
      }))
    },
  }
}
