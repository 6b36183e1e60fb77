import { writeHostNote } from '../../formats/user-text/host-note.js'

/** Our text for the user's role, wrapped so that no reader takes it for the user's words. */
export const asNote = (text: string): string => writeHostNote({ kind: 'host', topic: 'other', text })
