import { InputError } from '../../core/input-error.js'
import { inProject } from '../in-project.js'
import { listSnapshots, readSnapshot, type Snapshot } from './snapshot.js'

/** A snapshot by its conversation's id or a start of that, or else this project's newest. It needs no store or transcript. */
export async function recover(idOrPrefix: string | undefined, folder: string, home?: string): Promise<Snapshot> {
  const exact = idOrPrefix === undefined ? undefined : await readSnapshot(idOrPrefix, home)
  if (exact) return exact
  const { snapshots: all, damage } = await listSnapshots(home)
  const [found, ...others] =
    idOrPrefix === undefined ? inProject(all, folder) : all.filter(({ session }) => session.startsWith(idOrPrefix))
  if (!found) {
    if (damage) throw damage
    const elsewhere = all[0] ? ` The newest of all is of ${all[0].session}: name it with --conversation.` : ''
    const whose = idOrPrefix === undefined ? 'in this project' : `of "${idOrPrefix}"`
    throw new InputError(`There is no snapshot ${whose}. /compact-now and "threadkeep now" write one.${elsewhere}`)
  }
  if (idOrPrefix !== undefined && others.length > 0)
    throw new InputError(`"${idOrPrefix}" starts the ids of ${others.length + 1} snapshots. Give more of it.`)
  return found
}
