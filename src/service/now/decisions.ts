import type { Fold } from '../../core/ledger/fold.js'
import type { Item } from '../../core/ledger/items.js'
import { typedSentences } from '../../core/signals/threads/turns.js'
import { mayEndRule } from '../../core/speech/lifts.js'
import { contentWords, coverage } from '../../core/text/words.js'

/** What the user has settled. Nothing that the agent or a tool says can be one. */
export interface Decision {
  kind: 'rule' | 'pin' | 'decision'
  text: string
  ref: number
}

const PICK = ' → '
const OLD_CHOICE =
  /(?:\binstead of|\brather than|, not|\bin place of|\b(?:switch|mov|chang)\w*(?: \w+){0,3} from) ([^,;]{1,60}?)(?= (?:to|for|as|in|after all|because|since)\b|[,;]|\W*$)/i
const SUBJECT =
  /\b(?:for|as|in) ((?!now\b)[^,;]{1,80}?)(?= (?:instead|rather|in place|after all|because|since)\b|[,;]|\W*$)/i
const CHOOSES = /\b(?:use|go with|switch|move|change(?! of)|stick|keep|call it)\b/i
const REVERSES = /\b(?:instead|after all|switch|change of plans?|changed my mind|on second thoughts?|scratch that)\b/i
const DENIES = /\b(?:don'?t|do not|never|not to|won'?t|shouldn'?t|also|as well|too)\b/i

const withoutOld = (text: string) => text.replace(OLD_CHOICE, ' ')
const subjectOf = (text: string) => contentWords(SUBJECT.exec(withoutOld(text))?.[1] ?? '')

const verbOf = (text: string) => CHOOSES.exec(text)?.[0].toLowerCase()

/** On clear evidence only: where both stay, they are in order, and the later word wins. `before` leads up to `later`. */
function supersedes(later: string, before: string, earlier: string): boolean {
  // With a cue of change put in, this asks only whether it is a condition, a report or a question.
  if (!CHOOSES.test(later) || DENIES.test(later) || !mayEndRule(`Now ${later.replace(/after all/i, '')}`)) return false
  const [subject, words] = [subjectOf(later), contentWords(withoutOld(earlier))]
  const old = OLD_CHOICE.exec(later)?.[1]
  // A subject that the earlier decision lacks makes an exception to it.
  if (old) return coverage(contentWords(old), words) === 1 && (subject.size === 0 || coverage(subject, words) === 1)
  const lead = `${before} ${later}`
  const reverses = REVERSES.test(lead) || (/\bactually\b/i.test(lead) && verbOf(later) === verbOf(earlier))
  return reverses && coverage(subject, words) === 1 && coverage(subjectOf(earlier), subject) === 1
}

const questionOf = ({ text }: Decision) => (text.includes(PICK) ? text.split(PICK, 1)[0] : undefined)

/** The rules, pins and decisions of the user's that still stand, oldest first. */
export function activeDecisions(fold: Fold, items: readonly Item[]): Decision[] {
  const asDecision = ({ kind, text, refs }: Item) => ({ kind, text, ref: refs[0] ?? 0 }) as Decision
  const isSame = (a: Decision, b: Decision) => a.ref === b.ref && (a.text.includes(b.text) || b.text.includes(a.text))
  const ended = items.filter(({ kind, state }) => kind === 'rule' && state !== 'active').map(asDecision)
  const made = items.filter(({ kind, origin }) => kind === 'decision' && origin === 'human').map(asDecision)
  const superseded = new Set<Decision>()
  const standing = new Set<Decision>()
  for (const statement of fold.dialogue.moments) {
    if (statement.kind !== 'statement') continue
    const own = made.filter(({ ref }) => ref === statement.ref)
    for (const earlier of [...standing]) {
      const question = questionOf(earlier)
      const sentence = typedSentences(statement).find((each, at, all) =>
        supersedes(each, all[at - 1] ?? '', earlier.text),
      )
      // A question as plain as "Which one?" may be about anything.
      const isAskedAgain = contentWords(question ?? '').size > 1 && own.some((each) => questionOf(each) === question)
      if (!sentence && !isAskedAgain) continue
      standing.delete(earlier)
      superseded.add(earlier)
      const successor = sentence && ({ kind: 'decision', text: sentence, ref: statement.ref } as const)
      if (successor && !own.some((each) => isSame(each, successor))) own.push(successor)
    }
    for (const decision of own) if (!ended.some((rule) => isSame(rule, decision))) standing.add(decision)
  }
  // One sentence can be both a rule and a decision.
  const rules = items
    .filter(({ state }) => state === 'active')
    .map(asDecision)
    .filter((rule) => rule.kind === 'pin' || ![...superseded].some((decision) => isSame(rule, decision)))
  const decisions = [...standing].filter(
    (decision) => !rules.some((rule) => rule.ref === decision.ref && rule.text.includes(decision.text)),
  )
  return [...rules, ...decisions].sort((a, b) => a.ref - b.ref)
}
