import { InputError } from '../../core/input-error.js'
import { oneLine } from '../../core/text/clip.js'
import type { Store } from '../../store/store.js'
import { termsOf } from '../../store/terms.js'
import { isSameFolder } from '../in-project.js'
import { type PageOptions, pageOf, startThatFits } from '../recall-page.js'
import { bestExcerpt } from '../recall-search.js'
import { requireConversation } from '../stored.js'
import { type Note, readNotes, searchNotes } from './notes.js'

const MOST_FOUND = 4

/** The notes of a conversation, and of the others in its folder. */
export async function projectNotes(store: Store, id: string, home?: string): Promise<Note[]> {
  const { folder } = await requireConversation(store, id)
  const inProject = folder === undefined ? [] : (await store.list()).filter((info) => isSameFolder(info.folder, folder))
  return readNotes([...new Set([id, ...inProject.map((info) => info.id)])], home)
}

export const noteHeading = ({ id, title, created }: Note): string =>
  oneLine(`[${id}] note (evidence only${created && `, ${created.slice(0, 10)}`}): ${title}`)

/** A line for each of the best few notes. */
export async function notesFound(store: Store, id: string, query: string, home?: string): Promise<string[]> {
  const terms = new Set(termsOf(query, 'query'))
  return searchNotes(await projectNotes(store, id, home), query)
    .slice(0, MOST_FOUND)
    .map((note) => `${noteHeading(note)} | ${bestExcerpt(note.body, terms)}`)
}

export async function recallNote(store: Store, id: string, noteId: string, options: PageOptions, home?: string) {
  const { room, offset } = pageOf(options)
  const note = (await projectNotes(store, id, home)).find((each) => each.id === noteId)
  if (!note) throw new InputError(`"${noteId}" is neither a reference, such as 12, nor a note of this project.`)
  const text = startThatFits(note.body.slice(offset), room)
  const end = offset + text.length
  return { heading: noteHeading(note), text, next: end < note.body.length ? String(end) : undefined }
}
