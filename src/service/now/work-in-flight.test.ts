import { mkdirSync, symlinkSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { scratchFolder } from '../../../test/support/command.js'
import { writeFile } from '../../../test/support/now.js'
import type { NowSettings } from '../now-settings.js'
import { writeSetting } from '../settings.js'
import type { Task } from './board.js'
import { workInFlight } from './work-in-flight.js'

async function sorted(board?: string | Buffer, settings: NowSettings = {}, jobs: Task[] = []) {
  const folder = scratchFolder()
  if (board !== undefined) writeFile(join(folder, settings.board ?? '_state/active-tasks.json'), board)
  const work = await workInFlight(jobs, folder, settings)
  return Object.values(work).map((items) => items.map(({ id }) => id).join(' '))
}

const boardOf = (words: string) => JSON.stringify(words.split(' ').map((status) => ({ id: status, status })))

describe('work in flight', () => {
  it('follows the default vocabulary', async () => {
    const live = 'in_flight in-flight dispatched queued pending review-required'
    const deferred = 'blocked needs_review needs_human needs_rework timed_out work-done-no-envelope'
    const finished = 'complete completed closed superseded cancelled blocked_final'
    expect(await sorted(boardOf(`${finished} ${deferred} odd ${live} constructor`))).toEqual([
      live,
      deferred,
      'odd constructor',
    ])
  })

  it("lets the user's lists replace the defaults, and move a word", async () => {
    const settings = { board: 'todo.json', statuses: { live: ['Doing', 'blocked'] } }
    expect(await sorted(boardOf('doing blocked queued timed_out closed'), settings)).toEqual([
      'doing blocked',
      'timed_out',
      'queued',
    ])
    for (const bad of [{ live: ['a'], finished: ['A'] }, { alive: [] }, { live: 'a' }, []])
      expect(() => writeSetting('statuses', bad, scratchFolder())).toThrow('no word in two lists')
  })

  it("sorts the host's jobs, with or without a board", async () => {
    const jobs = ['running', 'killed', 'pending', 'blocked', 'paused'].map((status) => ({ id: status, status }))
    expect(await sorted(undefined, {}, jobs)).toEqual(['running pending', 'blocked', 'paused'])
  })

  it('leaves no entry out, however odd', async () => {
    expect(await sorted('[{"task_id":7,"status":" Queued "},{"status":"queued"},{"id":"a"},null]')).toEqual([
      '7 item 2',
      '',
      'a item 4',
    ])
    expect(await sorted('{"a":{"status":"queued"},"a":{"status":"closed"},"b":"blocked","c":[]}')).toEqual([
      'a',
      'b',
      'c',
    ])
  })

  it('reads a board as people save it', async () => {
    const text = '\uFEFF// tasks\r\n{\r\n"é": {"status": "queued"},\r\n}\r\n'
    for (const saved of [text, Buffer.from(text, 'utf16le')]) expect(await sorted(saved)).toEqual(['é', '', ''])
  })

  it.each([
    ['', 'is not JSON'],
    ['{\n"a": {"status": "que', 'at line 2'],
    ['"tasks"', 'neither an object'],
    ['['.repeat(100_000), 'nested too deeply'],
  ])('refuses an unreadable board (%#)', (text, cause) => expect(sorted(text)).rejects.toThrow(cause))

  it('refuses a folder, a dead link and a huge file', async () => {
    const folder = scratchFolder()
    mkdirSync(join(folder, 'folder'))
    symlinkSync('nowhere', join(folder, 'link'))
    truncateSync(writeFile(join(folder, 'huge'), ''), 11 * 2 ** 20)
    for (const [board, cause] of Object.entries({
      folder: 'not a regular file',
      link: 'Cannot read',
      huge: 'limit of 10 MB',
    }))
      await expect(workInFlight([], folder, { board })).rejects.toThrow(cause)
  })
})
