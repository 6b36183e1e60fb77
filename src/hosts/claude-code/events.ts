import { type Fields, objects, string } from '../../formats/json.js'
import type { Task } from '../../service/now/board.js'

export const PLUGIN = 'threadkeep'

/** The background work that a Stop event lists. */
export const jobsAt = (stop: Fields): Task[] =>
  objects(stop.background_tasks).map(({ id, status, command, description }) => ({
    id: String(id),
    status: string(status) ?? '',
    title: string(command) ?? string(description),
  }))
