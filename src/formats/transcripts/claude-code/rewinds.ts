import { type Fields, string } from '../../json.js'

/**
 * Parent links are too broken to walk, so records are read in file order. A rewind or an edit shows as a second
 * prompt that follows the same message as an earlier one.
 */
export class Rewinds {
  /** For each record, the nearest message at or above it. Hook, progress and system records lie between messages. */
  #anchors = new Map<string, string>()
  #prompts: { anchor: string; position: number }[] = []
  #promptAfter = new Map<string, number>()
  #linked = false

  /** False for a record that was seen before. */
  admit(record: Fields): boolean {
    const uuid = string(record.uuid)
    if (uuid === undefined) return true
    if (this.#anchors.has(uuid)) return false
    const isNode = record.type === 'user' || record.type === 'assistant' || record.subtype === 'compact_boundary'
    this.#anchors.set(uuid, isNode ? uuid : this.#anchorAbove(record))
    this.#linked ||= typeof record.parentUuid === 'string'
    return true
  }

  /** Where in the log this prompt belongs: at `end`, or in place of the prompt that it replaces. */
  positionOf(prompt: Fields, end: number): number {
    const anchor = this.#anchorAbove(prompt)
    const replaced = this.#linked ? this.#promptAfter.get(anchor) : undefined
    const abandoned = replaced === undefined ? [] : this.#prompts.splice(replaced)
    for (const each of abandoned) this.#promptAfter.delete(each.anchor)
    const position = abandoned[0]?.position ?? end
    this.#promptAfter.set(anchor, this.#prompts.push({ anchor, position }) - 1)
    return position
  }

  #anchorAbove({ parentUuid, sessionId, uuid }: Fields): string {
    if (typeof parentUuid === 'string') return this.#anchors.get(parentUuid) ?? parentUuid
    return parentUuid === null ? `start of ${string(sessionId)}` : `above ${string(uuid) ?? this.#prompts.length}`
  }
}
