import { oneLine } from '../text/clip.js'
import type { Remark, Statement } from './moment.js'

export interface Focus {
  on?: string
  not?: string
  ref: number
}

const REDIRECTS =
  /^(?:(?:please|now|ok|let'?s|just),? ){0,3}focus on (.{1,120}?)(?:,? (?:and )?not (?:on )?(.{1,120}?))?[.!]?$/i
const DISPUTES =
  /^(?:no,? )?(?:that|this|your(?: last)?)(?: (?:insight|conclusion|finding|diagnosis|analysis|theory|explanation))?(?: is| was|'s) (?:just |plain |simply )?(?:wrong|incorrect|not (?:right|true|correct))\b/i

/** A finding is quoted without its Markdown, and may have been cut short. */
const keyOf = (text: string) =>
  oneLine(text.replaceAll('**', ''))
    .replace(/^(?:[-*] |\d+\. )|…$/g, '')
    .toLowerCase()

/** How the human has steered the ledger, by a control or in so many words. */
export class Steering {
  focus?: Focus
  /** What the human said was wrong, or put in an item's place. */
  readonly corrections: { text: string; ref: number; byHand?: true }[] = []
  /** In a fork: what may be a rule, and was said in another thread. */
  readonly wishes: { text: string; ref: number }[] = []
  /** The references of replies that the human called wrong. */
  readonly disputed = new Set<number>()
  private readonly dropped: string[] = []
  private readonly rewordings = new Map<string, string>()

  /** `reply` is the agent's reply just before the statement. */
  hear({ passages, ref }: Statement, reply: Remark | undefined): void {
    for (const { text, pasted } of passages) {
      if (pasted || text.length > 300) continue
      const [, on, not] = REDIRECTS.exec(text) ?? []
      // Among other sentences, a bare "focus on X" is advice on one task.
      if (on && (not || passages.length === 1)) this.focus = { on, not, ref }
      if (reply && DISPUTES.test(text)) {
        this.disputed.add(reply.ref)
        this.corrections.push({
          text: passages
            .slice(0, 3)
            .map((each) => each.text)
            .join(' '),
          ref,
        })
      }
    }
  }

  drop(text: string): void {
    this.dropped.push(keyOf(text))
  }

  reword(text: string, replacement: string, ref: number): void {
    this.drop(text)
    this.rewordings.set(keyOf(text), replacement)
    this.corrections.push({ text: replacement, ref, byHand: true })
  }

  /** Whether a text is, holds or is a sentence of something that the human dropped. A reworded text counts as dropped. */
  isDropped(text: string): boolean {
    if (this.dropped.length === 0) return false
    const key = keyOf(text)
    return this.dropped.some(
      (dropped) =>
        dropped === key ||
        (Math.min(key.length, dropped.length) >= 20 && (dropped.includes(key) || key.includes(dropped))),
    )
  }

  reworded(text: string): string | undefined {
    return this.rewordings.size === 0 ? undefined : this.rewordings.get(keyOf(text))
  }
}
