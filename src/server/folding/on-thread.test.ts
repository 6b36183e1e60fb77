import { writeFileSync } from 'node:fs'
import { expect, it, onTestFinished } from 'vitest'
import { scratchFolder } from '../../../test/support/command.js'
import { longChat, RULE } from '../../../test/support/service/chat.js'
import { runService } from '../../../test/support/service/running.js'
import { hasSummaries, turn } from '../../../test/support/service/scanner-suite.js'
import { storeFile } from '../../service/home.js'
import { openStore } from '../../store/open.js'
import { isOutage } from '../../store/outage.js'
import type { Store } from '../../store/store.js'
import { foldingOnThread } from './on-thread.js'

function threadIn(home: string) {
  const { folding, close } = foldingOnThread({ home })
  onTestFinished(close)
  return folding
}

it('folds nothing on the thread that answers requests, and keeps the status of an error', async () => {
  const home = scratchFolder()
  const store = await openStore(storeFile(home))
  onTestFinished(() => store.close())
  // Every fold asks for these.
  const controls: Store['controls'] = () => Promise.reject(new Error('This thread must not fold.'))
  const { app, admin } = await runService({ ...store, controls }, { home, folding: threadIn(home) })
  await app.post('/channels/a/messages', { messages: longChat() })
  await turn(admin, true)
  await hasSummaries(app, 'a', 1)
  const replies = [
    await app.post('/channels/a/pin', { text: 'Order 7 is a gift.' }),
    await app.post('/channels/a/correct', { action: 'add', text: 'Always answer in Dutch.' }),
    await app.post('/channels/a/query', { question: 'what rules are active' }),
    await app.post('/channels/a/compact'),
    await app.get('/channels/a/briefing'),
    await app.get('/channels/a/ledger'),
    await admin.get('/overview/view?id=channel/acme/a'),
    await admin.get('/overview/log?id=channel/acme/a&from=0&count=5'),
    await admin.get('/overview/preview?id=channel/acme/a'),
  ]
  expect(replies.map(({ status }) => status)).toEqual(replies.map(() => 200))
  expect((await app.get('/channels/a/context')).body.messages[0].content).toContain('Always answer in Dutch.')
  expect(JSON.stringify((await app.get('/channels/a/ledger')).body)).toContain(RULE)
  expect(await app.post('/channels/a/pin', { ref: 999 })).toMatchObject({ status: 400 })
  expect(await admin.get('/overview/view?id=none')).toMatchObject({ status: 404 })
})

it('reports a store that it cannot open as an outage, and starts again', async () => {
  const home = scratchFolder()
  writeFileSync(storeFile(home), 'This is no database, and long enough for SQLite to see that.'.repeat(9))
  const folding = threadIn(home)
  await expect(folding.ledger('a')).rejects.toSatisfy(isOutage)
  writeFileSync(storeFile(home), '')
  await expect(folding.ledger('a')).rejects.toThrow('There is no conversation "a".')
})
