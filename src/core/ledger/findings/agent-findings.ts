import { outline, type Span } from '../../briefing/outline.js'
import { redact } from '../../secrets/redact.js'
import { announcesWork } from '../../speech/narration.js'
import { excerpt } from '../../text/excerpt.js'
import { remembered } from '../../text/remembered.js'
import { isQuestion } from '../../text/sentences.js'
import { contentWords } from '../../text/words.js'
import type { Remark } from '../moment.js'
import { FINDING_LENGTH, type Finding, REASON_LENGTH } from './finding.js'
import { formulasIn } from './formulas.js'

const NAMES_CAUSE =
  /\b(?:root cause(?: is| was|:| [-–—])|the (?:(?:real|actual|underlying|core|key) )?(?:issue|problem|bug|cause|culprit|reason|catch|insight)(?: here)?(?: is| was|:)(?! (?:now|fixed|resolved|closed|open|filed|clear|gone|real|already|confirmed)\b)|key (?:insight|finding)(?: is|:)|turn(?:s|ed) out|(?:is|was|are|were) caused by|(?:fail(?:s|ed|ing)?|br(?:eaks|oke)|crash(?:es|ed)|happen(?:s|ed|ing)|hangs|flaky)(?: only)? because|found (?:it|the (?:bug|issue|problem|cause))(?::| [-–—]))|根本原因|根因|原因[是在：]|[問问][題题](?:是|在於|在于|出在)|原因は/i
/** Another way to give a cause. It is common in plain explanation, so it counts only of something named in code. */
const EXPLAINS =
  /\b(?:never|doesn't|didn't|isn't|wasn't|can't|cannot|couldn't|silently|missing|ignored|skipped|lost|stale|wrong)\b[^.;]{0,90} because |\b(?:which is why|explains why)\b|^important (?:finding|discovery)(?::| [-–—]) /i
const SAYS_NOTHING = /\b(?:is the same|is something else|is a mix|catch the|doesn't need|which turned out)\b/i
const CAUSE_HEADING =
  /^(?:the )?(?:root cause|diagnosis|(?:real |actual )?(?:problem|bug)|(?:real|actual) issue|key (?:insight|finding)|根本原因|根因)[:：]$/i
const CHOOSES =
  /\b(?:(?:i|we)(?:'ve| have)? (?:chose|chosen|decided|opted|went with|settled on)|i (?:deliberately|intentionally) \w+|i(?:'m| am) going with|i'll go with)\b|^decision: |我?(?:決定|决定)(?:採用|采用|使用|改用)/i
const HAS_DONE =
  /^i(?:'ve| have)? (?:also )?(?:used|kept|switched|made|put|left|moved|added|picked|skipped|did not|didn't)\b/i
const INSTEAD = /,? (?:instead of|rather than) /i
const BECAUSE = /,? (?:because|since|so that|(?=to avoid ))|, so | [–—] |，?(?:因為|因为)/i
const UNSURE =
  /\b(?:might|may|maybe|perhaps|probably|likely|possibly|could be|seems?|suspect|whether|i think|i bet|must be)\b|(?:^|, )(?:if|unless)\b|可能|也许|也許/i
/** A sentence that starts so needs the one before it. */
const POINTS_BACK = /^(?:this|that|it|they|these|those)(?:'s)? (?:is|was|are|were|happen|fail|br|the)/i
const LEAD = /^(?:[-*•+] |\d{1,2}[.)] )?(?:(?:ah|aha|oh|ok|so|but|wait|actually|i see|right|good|yes)[,!.]? ){0,3}/i
const WORTH_READING = new RegExp(
  [NAMES_CAUSE, EXPLAINS, CHOOSES, /root cause|diagnosis|problem|bug:|because|since|instead of|rather than/]
    .map(({ source }) => source)
    .join('|'),
  'i',
)
const READ_LENGTH = 12_000
const LEAST_WORDS = 5

type Found = Pick<Finding, 'kind' | 'text' | 'reason'>

/** What a text of the agent's concludes or chooses. */
export const agentFindings = remembered(({ text, ref }: Remark): Finding[] => {
  const start = text.slice(0, READ_LENGTH).replaceAll('’', "'")
  const found: Found[] = formulasIn(start).map((formula) => ({ kind: 'formula', text: formula }))
  if (WORTH_READING.test(start.replaceAll('**', ''))) {
    const { spans, units } = outline(redact(start))
    const code = new Set(units.flatMap((unit) => (unit.kind === 'code' ? unit.spans : [])))
    const prose = spans.map((span) => (code.has(span) ? undefined : span))
    for (const [index, span] of prose.entries())
      if (span) found.push(...insightIn(span, prose[index - 1], prose[index + 1]), ...choiceIn(plain(span)))
  }
  return found.map(({ kind, text, reason }) => ({
    kind,
    text: excerpt(text, FINDING_LENGTH),
    ...(reason && { reason: excerpt(reason, REASON_LENGTH) }),
    origin: 'agent',
    refs: [ref],
  }))
})

const plain = ({ text }: Span) => text.replace(LEAD, '')
const leadsIn = (text: string) => /[:：]$/.test(text)
const isAsserted = (text: string) => !isQuestion(text) && !UNSURE.test(text) && !text.includes(' | ')

const namesCause = (text: string) =>
  (NAMES_CAUSE.test(text) || (EXPLAINS.test(text) && text.includes('`') && !/\bI\b/.test(text))) &&
  !SAYS_NOTHING.test(text)

function insightIn(span: Span, before: Span | undefined, after: Span | undefined): Found[] {
  let text = plain(span)
  if (CAUSE_HEADING.test(text) && after) text = `${text} ${plain(after)}`
  else if (!namesCause(text) || announcesWork(text)) return []
  else if (POINTS_BACK.test(text)) text = before && !span.startsLine ? `${plain(before)} ${text}` : ''
  const saysEnough = contentWords(text.replace(NAMES_CAUSE, '')).size >= LEAST_WORDS
  return saysEnough && isAsserted(text) && !leadsIn(text) ? [{ kind: 'insight', text }] : []
}

function choiceIn(sentence: string): Found[] {
  const because = BECAUSE.exec(sentence)
  const isChoice =
    CHOOSES.test(sentence) ||
    (because && HAS_DONE.test(sentence) && (INSTEAD.test(sentence) || /because|since/.test(because[0])))
  if (!isChoice || !isAsserted(sentence) || leadsIn(sentence)) return []
  const head = sentence.slice(0, because?.index)
  const splits = because && (CHOOSES.test(head) || HAS_DONE.test(head))
  const text = splits ? head : sentence
  const reason = splits ? sentence.slice(because.index + because[0].length).trim() : undefined
  if (contentWords(text).size < 3 || text.split('(').length !== text.split(')').length) return []
  const passedOver = text.split(INSTEAD)[1]
  const decision: Found = { kind: 'decision', text, reason }
  return passedOver && reason ? [decision, { kind: 'rejected', text: passedOver, reason }] : [decision]
}
