import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { scratchFolder } from '../../../test/support/command.js'
import type { LogRecord } from '../../store/store.js'
import { sessionFeed } from './opencode-database.js'

function openCode() {
  const file = join(scratchFolder(), 'opencode.db')
  const database = new DatabaseSync(file)
  onTestFinished(() => database.close())
  // With no write-ahead log, a snapshot that is left open would fail the next write.
  database.exec(`pragma synchronous = off;
    create table session (id, parent_id, directory, title, revert, time_updated);
    create table message (id primary key, session_id, time_created, time_updated, data);
    create table part (id primary key, message_id, session_id, time_updated, data);
    insert into session values ('s', null, '/shop', 'New session - 2027-01-01T06:48:00.236Z', null, 1)`)
  function write(order: number, text: string, time: number) {
    const role = order % 2 === 0 ? 'user' : 'assistant'
    database.exec(`replace into message values ('m${order}', 's', ${order}, 1, '{"role":"${role}"}');
      replace into part values ('p${order}', 'm${order}', 's', ${time}, '{"type":"text","text":"${text}"}')`)
  }
  return { database, write, feed: () => sessionFeed(file, 's') }
}

test('a later reading gives only what is new, and no title for a session that has none yet', async () => {
  const { write, feed } = openCode()
  const followed = feed()
  write(0, 'Go.', 1)
  write(1, 'Gone.', 2)
  expect(await followed.read()).toMatchObject({ keep: 0, records: { length: 3 }, about: { title: undefined } })
  write(2, 'Again.', 3)
  expect(await followed.read()).toMatchObject({ keep: 3, records: [{ entries: [{ text: 'Again.' }] }] })
})

test('a message that changes twice in one millisecond is read again', async () => {
  const { write, feed } = openCode()
  const [followed, now] = [feed(), Date.now() + 60_000]
  write(0, 'Go', now)
  await followed.read()
  write(0, 'Go on.', now)
  expect((await followed.read())?.records.at(-1)).toMatchObject({ entries: [{ text: 'Go on.' }] })
})

test('readings add up to a reading from scratch, whatever is written, deleted or undone', async () => {
  const { database, write, feed } = openCode()
  const step = fc.tuple(fc.constantFrom('write', 'write', 'delete', 'undo', 'redo'), fc.nat(5))
  let time = 1
  const property = fc.asyncProperty(fc.array(step, { maxLength: 15 }), async (steps) => {
    const followed = feed()
    let records: LogRecord[] = []
    for (const [action, order] of steps) {
      if (action === 'write') write(order, `Text ${++time}.`, time)
      else if (action === 'delete') database.exec(`delete from message where id = 'm${order}'`)
      else database.exec(`update session set revert = ${action === 'undo' ? `'{"messageID":"m${order}"}'` : 'null'}`)
      const reading = await followed.read()
      if (reading) records = [...records.slice(0, reading.keep), ...reading.records]
      expect(reading && records).toEqual((await feed().read())?.records)
    }
  })
  await fc.assert(property, { seed: 5, numRuns: 40 })
})
