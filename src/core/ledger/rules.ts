import { isRule } from '../speech/classify.js'
import {
  type Ending,
  mayAmend,
  mayEndRule,
  type RuleWords,
  rulesEndedBy,
  ruleWords,
  setsNewLimit,
  speaksOfChange,
} from '../speech/lifts.js'
import type { Passage } from '../speech/passages.js'
import type { Statement } from './moment.js'

export interface Said {
  passage: Passage
  statement: Statement
}

export interface Rule extends Said {
  state: 'active' | Ending
  /** Each time that it was said. */
  refs: number[]
  endedBy?: Said
  /** The human ended it with a control. */
  endedByHand?: true
}

type Comparable = RuleWords & { rule: Rule }

/** A message this long is mostly a pasted document. */
const DOCUMENT_SENTENCES = 40

/** The human's rules, and what has become of each. */
export class Rules {
  readonly all: Rule[] = []
  /** Later sentences that may change a rule, though not clearly enough to end it. */
  readonly amendments = new Set<Passage>()
  /** Where a rule was said before its last time. */
  readonly repeated = new Set<Passage>()
  private readonly active = new Map<string, Rule>()
  private readonly words = new Map<Rule, Comparable>()

  add(statement: Statement): void {
    const typed = statement.passages.filter(({ pasted }) => !pasted)
    const inDocument = typed.length > DOCUMENT_SENTENCES
    for (const passage of typed) {
      const active = this.active.size > 0 && speaksOfChange(passage.text) ? this.activeBefore(statement) : []
      const ending =
        active.length > 0 && mayEndRule(passage.text) ? this.end({ passage, statement }, active) : undefined
      if (!ending && active.length > 0 && mayAmend(passage.text, active)) this.amendments.add(passage)
      const standing = ending
        ? ending === 'replaced' || setsNewLimit(passage.text)
        : isRule(passage.text, passage.reading, inDocument)
      // What answers one question is a decision on that question, and a yes covers one action.
      if (standing && (ending || statement.channel !== 'answer')) this.state({ passage, statement })
    }
  }

  addByHand(text: string, ref: number): Said {
    const passage = {
      text,
      startsLine: true,
      pasted: false,
      reading: { rule: 1, request: 0, question: 0, talk: 0, pasted: 0 },
    }
    const statement: Statement = {
      kind: 'statement',
      ref,
      message: -1,
      channel: 'command',
      passages: [passage],
      decides: false,
      cancelled: false,
      attachments: 0,
      byHand: true,
    }
    this.state({ passage, statement })
    return { passage, statement }
  }

  endByHand(text: string, replacement?: { text: string; ref: number }): void {
    const rule = this.active.get(text.toLowerCase())
    if (!rule) return
    this.active.delete(text.toLowerCase())
    rule.state = replacement ? 'replaced' : 'lifted'
    rule.endedByHand = true
    rule.endedBy = replacement && this.addByHand(replacement.text, replacement.ref)
  }

  private state(said: Said): void {
    const key = said.passage.text.toLowerCase()
    const earlier = this.active.get(key)
    // A repeated rule moves to where it was last said, since the later word wins.
    if (earlier) {
      this.repeated.add(earlier.passage)
      Object.assign(earlier, said).refs.push(said.statement.ref)
    } else {
      const rule: Rule = { ...said, state: 'active', refs: [said.statement.ref] }
      this.all.push(rule)
      this.active.set(key, rule)
    }
  }

  private activeBefore(statement: Statement): Comparable[] {
    return [...this.active.values()].filter((rule) => rule.statement !== statement).map((rule) => this.wordsOf(rule))
  }

  private end(said: Said, active: Comparable[]): Ending | undefined {
    const ended = rulesEndedBy(said.passage.text, active)
    for (const [{ rule }, ending] of ended) {
      rule.state = ending
      rule.endedBy = said
      this.active.delete(rule.passage.text.toLowerCase())
    }
    return ended[0]?.[1]
  }

  private wordsOf(rule: Rule) {
    const words = this.words.get(rule) ?? { ...ruleWords(rule.passage.text), rule }
    this.words.set(rule, words)
    return words
  }
}
