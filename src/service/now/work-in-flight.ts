import { createHash } from 'node:crypto'
import { resolve } from 'node:path'
import type { Fold } from '../../core/ledger/fold.js'
import { excerpt } from '../../core/text/excerpt.js'
import { NOW_DEFAULTS, type NowSettings, STATUS_CLASSES, statusKey } from '../now-settings.js'
import { readBoard, type Task } from './board.js'

export interface WorkItem extends Task {
  /** `job` is a background job or subagent of the host's. `request` and `todo` are the ledger's. */
  source: 'board' | 'job' | 'request' | 'todo'
}

export type WorkInFlight = Record<'live' | 'deferred' | 'unclassified', WorkItem[]>

/** How hosts say that a job runs or is over. Their other words are looked up as they are. */
const RUNNING = /^(?:running|started|busy|in[_ -]progress)$/i
const OVER = /^(?:completed|done|ended|exited|failed|killed|stopped)$/i

/** The jobs that the log shows as started and not as ended. */
export const jobsIn = ({ work }: Fold): Task[] =>
  work.facts.list('Job').map(({ subject, state = '' }) => {
    const [id = '', ...title] = subject.split(' ')
    return { id, status: state, title: title.join(' ') }
  })

/** One pass over the host's jobs and the project's board. Finished work is left out. */
export async function workInFlight(
  jobs: readonly Task[],
  folder: string | undefined,
  { board = NOW_DEFAULTS.board, statuses = {} }: NowSettings,
): Promise<WorkInFlight> {
  // The user's words come last, so that a word they have moved leaves its default list.
  const classes = new Map(
    [{ ...NOW_DEFAULTS.statuses, ...statuses }, statuses].flatMap((vocabulary) =>
      STATUS_CLASSES.flatMap((name) => (vocabulary[name] ?? []).map((word) => [statusKey(word), name] as const)),
    ),
  )
  const work: WorkInFlight = { live: [], deferred: [], unclassified: [] }
  const add = (name: keyof WorkInFlight | 'finished', source: WorkItem['source'], { id, status, title }: Task) => {
    if (name === 'finished') return
    const named = title ? { title: excerpt(title, 200) } : {}
    work[name].push({ id: excerpt(id, 120), status: excerpt(status, 60), ...named, source })
  }
  const classOf = ({ status }: Task) => classes.get(statusKey(status)) ?? 'unclassified'
  for (const job of jobs)
    add(RUNNING.test(job.status) ? 'live' : OVER.test(job.status) ? 'finished' : classOf(job), 'job', job)
  for (const task of folder === undefined ? [] : await readBoard(resolve(folder, board)))
    add(classOf(task), 'board', task)
  return work
}

/** What a confirmation names an item by. */
export const keyOf = ({ source, id }: WorkItem): string =>
  createHash('sha256').update(`${source} ${id}`).digest('hex').slice(0, 12)

export const workLine = ({ source, id, status, title }: WorkItem): string =>
  `${source} ${id} (${status || 'no status'})${title ? `: ${title}` : ''}`
