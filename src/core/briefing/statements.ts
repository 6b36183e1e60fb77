import { lengthOf, requestPassages, type Statement } from '../ledger/moment.js'
import type { Rule } from '../ledger/rules.js'
import type { Passage } from '../speech/passages.js'
import { defused, PASTE } from '../text/briefing-lines.js'
import { GAP, splitLines } from '../text/clip.js'
import { isQuestion } from '../text/sentences.js'
import { type Block, type Draft, type Section, type Segment, VALUE } from './draft.js'
import type { Scene } from './scene.js'

/** A sentence with one of these leans on the sentence before it. */
const POINTS_BACK = /\b(?:that|this|it|them|those|these|there)\b/i
/** A message this short is quoted whole beside its rule, not split over two sections. */
const SHORT_MESSAGE = 240
const SHORT_REPLY = 40
/** The human's words fit easily up to this many characters for each token of the budget. */
const HUMAN_CHARACTERS_PER_TOKEN = 2

/** Offers the human's words: rules and choices in a section of their own, the rest where it was said. */
export class StatementDrafter {
  private readonly rules = new Map<Passage, Rule>()
  private readonly lifts = new Set<Passage>()
  private readonly segments = new Map<Passage, Segment>()
  private readonly opening: Statement | undefined
  /** 1 where all the human's words fit with room to spare; towards 0, old ones must make way. */
  private readonly roominess: number

  constructor(
    private readonly draft: Draft,
    private readonly scene: Scene,
  ) {
    for (const rule of scene.fold.rules.all) {
      this.rules.set(rule.passage, rule)
      if (rule.endedBy) this.lifts.add(rule.endedBy.passage)
    }
    const statements = scene.moments.filter((moment) => moment.kind === 'statement')
    const typed = statements.reduce(
      (length, { passages }) => length + lengthOf(passages.filter(({ pasted }) => !pasted)),
      0,
    )
    this.opening = statements[0]
    this.roominess = Math.min(1, (scene.budget * HUMAN_CHARACTERS_PER_TOKEN) / (typed + 1))
  }

  /** Returns what must be shown for a reply to this statement to make sense. `context` is the same for the statement. */
  add(statement: Statement, context: Segment[]): Segment[] {
    const { draft, scene } = this
    const isOpen = scene.standing.open.includes(statement)
    const isCurrent = statement.ref >= scene.turnStart
    const home: Section = isCurrent ? 'now' : isOpen ? 'owed' : 'history'
    const moved = home === 'history' ? this.movedToRules(statement) : new Set<Passage>()
    const question = this.draftQuestion(statement, moved.has(statement.passages[0] as Passage) ? 'rules' : home)
    const needs = [...context, ...question.needed]
    const blocks = new Map<string, Block>()
    let previous: Block | undefined
    for (const passage of statement.passages) {
      const rule = this.rules.get(passage)
      const ended = rule?.endedBy && `${rule.state} by ${rule.endedBy.statement.ref}`
      const section = moved.has(passage) ? 'rules' : home
      const state = ended ?? (isOpen ? 'open' : stateOf(statement, isCurrent))
      const key = `${section} ${state}`
      const block = blocks.get(key) ?? draft.block({ section, ref: statement.ref, label: 'User', state })
      blocks.set(key, block)
      const segment = draft.segment(
        block,
        passage.pasted ? PASTE + passage.text : passage.text,
        passage.startsLine ? 'line' : 'run',
        passage,
      )
      segment.afterGap = previous !== undefined && previous !== block
      this.segments.set(passage, segment)
      previous = block
    }
    const owed = isOpen ? requestPassages(statement) : []
    if (isOpen)
      draft.offer(
        [...question.needed, ...this.segmentsOf(owed.filter((passage) => !this.rules.get(passage)?.endedBy))],
        VALUE.required,
      )
    this.offerPassages(statement, isOpen || isCurrent, needs)
    const typed = statement.passages.filter((passage) => !passage.pasted && !this.isPaired(passage))
    const asks = ({ reading }: Passage) => reading.request + reading.question
    const main = typed.reduce((best, passage) => (best && asks(best) >= asks(passage) ? best : passage), typed[0])
    const shown = main ? [...needs, ...this.segmentsOf([main])] : []
    if (main) draft.offer([...shown, ...question.all], isOpen ? VALUE.high : 10 + 16 * scene.recency(statement.ref))
    return shown
  }

  /** A rule that has ended is shown only with the words that ended it. Call once every statement is added. */
  pairEndedRules(): void {
    const pairs = new Map<Passage, Passage[]>()
    for (const { passage, endedBy } of this.scene.fold.rules.all) {
      if (endedBy) pairs.set(endedBy.passage, [...(pairs.get(endedBy.passage) ?? []), passage])
    }
    const withItsEnd = (passage: Passage): Passage[] => {
      const next = this.rules.get(passage)?.endedBy?.passage
      return next ? [passage, ...withItsEnd(next)] : [passage]
    }
    for (const [ending, ended] of pairs) {
      const isReplacement = this.rules.get(ended[0] as Passage)?.state === 'replaced'
      const isShown =
        this.rules.get(ending)?.state === 'active' ||
        this.scene.standing.open.some(
          ({ passages }) => passages.includes(ending) || passages.includes(ended[0] as Passage),
        )
      const value = isReplacement && !this.isOwed(ended) ? VALUE.useful : isShown ? VALUE.required : VALUE.vital
      this.draft.offer(this.segmentsOf([...ended, ...withItsEnd(ending)]), value)
    }
  }

  /** A short reply needs what it picks, or else the question. A longer one can do without. */
  private draftQuestion(
    { question, ref, passages, channel }: Statement,
    section: Section,
  ): { all: Segment[]; needed: Segment[] } {
    if (question === undefined) return { all: [], needed: [] }
    const block = this.draft.block({ section, ref, label: 'Asked', separator: GAP })
    const all = defused(question)
      .split(GAP)
      .map((part) => this.draft.segment(block, part))
    const options = all.filter(({ text }) => !isQuestion(text))
    if (options.length > 0) return { all, needed: options }
    return { all, needed: lengthOf(passages) <= (channel === 'answer' ? 2 * SHORT_REPLY : SHORT_REPLY) ? all : [] }
  }

  private isOwed(passages: Passage[]): boolean {
    return this.scene.standing.open.some((request) => passages.some((passage) => request.passages.includes(passage)))
  }

  private isPaired(passage: Passage): boolean {
    const rule = this.rules.get(passage)
    return rule ? rule.state !== 'active' : this.lifts.has(passage)
  }

  private segmentsOf(passages: Passage[]): Segment[] {
    return passages.flatMap((passage) => this.segments.get(passage) ?? [])
  }

  private movedToRules({ passages, decides }: Statement): Set<Passage> {
    const isRule = (passage?: Passage) => passage !== undefined && (this.rules.has(passage) || this.lifts.has(passage))
    if (decides) return new Set(passages)
    if (!passages.some(isRule)) return new Set()
    const isShort = lengthOf(passages) <= SHORT_MESSAGE
    return new Set(
      passages.filter((passage, index) => {
        const next = passages[index + 1]
        const leadsIn = isRule(next) && (passage.text.endsWith(':') || POINTS_BACK.test(next?.text ?? ''))
        const followsColon = isRule(passages[index - 1]) && passages[index - 1]?.text.endsWith(':')
        return (
          isRule(passage) ||
          followsColon ||
          ((isShort || leadsIn) && passage.reading.request + passage.reading.question < 0.5)
        )
      }),
    )
  }

  private offerPassages(statement: Statement, isLive: boolean, needs: Segment[]): void {
    const { draft, scene } = this
    const recency = scene.recency(statement.ref)
    const typedCount = statement.passages.filter(({ pasted }) => !pasted).length
    let pastedSoFar = 0
    for (const [index, passage] of statement.passages.entries()) {
      if (this.isPaired(passage)) continue
      const segments = this.segmentsOf([passage])
      if (this.rules.has(passage)) draft.offer(segments, VALUE.required)
      if (passage.pasted) {
        const value =
          ((isLive ? VALUE.high : 3 + 12 * recency) * scene.emphasis(passage.text)) /
          (1 + pastedSoFar++ / 2) /
          Math.max(1, passage.text.length / 200) ** 0.5
        draft.offer([...needs, ...segments], value)
        continue
      }
      const { rule, talk, question, pasted } = passage.reading
      const before = statement.passages[index - 1]
      // The items under "Three rules:" are as likely to be rules as that line is.
      const standing = Math.max(rule, before?.text.endsWith(':') ? before.reading.rule : 0)
      // People make small talk in chats. What sounds like it to an agent is mostly a verdict on its work.
      const substance = 1 - (scene.hasTools ? 0.2 : 0.55) * talk - 0.35 * question - 0.6 * pasted
      const freshness = this.roominess + (1 - this.roominess) * (0.4 + 0.6 * recency)
      const bulk = typedCount > 20 ? 0.75 : 1
      const brevity = Math.min(1.2, (80 / passage.text.length) ** 0.2)
      let value = (27 * substance * freshness + 60 * standing + 6 * recency) * bulk * brevity
      if (statement === this.opening) value += (VALUE.useful * (1 - talk)) / (1 + index / 6)
      if (statement.channel === 'feedback') value += 10
      if (statement.decides) value = Math.max(value, 20 + 30 * recency)
      if (isLive) value += (VALUE.high * (1 - pasted)) / (1 + index / 20)
      const isSpent = !isLive && !statement.decides && standing < 0.3 && passage.text.length > SHORT_REPLY / 2
      draft.offer(
        [...needs, ...segments],
        value * scene.emphasis(passage.text),
        isSpent ? { unlessSaid: passage.text } : undefined,
      )
    }
  }
}

function stateOf({ cancelled, channel, decides }: Statement, isCurrent: boolean): string | undefined {
  if (cancelled) return 'cancelled'
  if (channel === 'answer') return 'chose'
  if (channel === 'feedback') return 'on rejecting the call'
  return decides ? 'picked' : isCurrent ? 'answered' : undefined
}

/** Pins keep their own line breaks and indentation. */
export function draftPins(draft: Draft, { fold, tailStart }: Scene): void {
  for (const pin of fold.pins.filter(({ message }) => message < tailStart)) {
    const block = draft.block({
      section: 'rules',
      ref: pin.ref,
      label: 'Pin',
      state: pin.origin === 'agent' ? "the agent's words" : undefined,
    })
    draft.offer(
      splitLines(pin.text.toWellFormed()).map((line) => draft.segment(block, PASTE + line, 'mark', pin)),
      VALUE.required,
    )
  }
}
