import { type Turn, typedSentences } from '../../signals/threads/turns.js'
import { oneLine, splitLines } from '../../text/clip.js'
import { excerpt } from '../../text/excerpt.js'
import { describe } from '../../work/describe.js'
import type { Step } from '../../work/step.js'
import { asText } from '../../work/tools.js'
import type { Moment, Remark, Statement } from '../moment.js'
import { FINDING_LENGTH, type Finding, REASON_LENGTH } from './finding.js'
import { humanFindings, OPTION_KEY } from './human-findings.js'

const STEPS_TO_RETRY = 40
const YES_OR_NO = /^(?:[A-H][.):] )?(?:yes|no|other|skip|something else|not sure)\b/i
const OPEN_ENDED = /^(?:[A-H][.):] )?(?:other|something else)\b/i
const NAMED_OPTION = /^[#*\-\s]{0,8}((?:(?:[Oo]ption|[Aa]pproach) [\dA-H](?:[.):]| [-–—(])|[A-H][.)] ).{3,200})/

const rejected = (text: string, reason: string, refs: number[]): Finding => ({
  kind: 'rejected',
  text,
  reason: excerpt(reason, REASON_LENGTH),
  origin: 'human',
  refs,
})

const fieldOf = (value: unknown, name: string): unknown => (value as Record<string, unknown> | null)?.[name]
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])

/** The labels of the options that a question tool offered with the question that `answer` answers. */
function labelsOffered({ input }: Step, { question = '' }: Statement): string[] {
  const asked = listOf(input.questions).find((each) =>
    oneLine(asText(fieldOf(each, 'question')) ?? '').startsWith(question.slice(0, 60)),
  )
  return listOf(fieldOf(asked, 'options')).flatMap((option) => {
    const label = fieldOf(option, 'label')
    return typeof label === 'string' ? label.replace(' (Recommended)', '') : []
  })
}

/** A plain numbered list may be steps, of which the rest come later. Only what is called an option is one. */
const optionsIn = ({ text }: Remark): string[] =>
  splitLines(text.slice(-12_000)).flatMap((line) => NAMED_OPTION.exec(line.replaceAll('**', ''))?.[1] ?? [])

const titles = (options: string[]) =>
  [
    ...new Set(options.map((option) => excerpt(option.split(/ [-–—|] /, 1)[0]?.replace(OPTION_KEY, '') ?? '', 80))),
  ].join('; ')

/** A call that the agent went on to make after all was put off or amended, and not given up. */
function wasMadeLater(stopped: Step, moments: Moment[]): boolean {
  const action = (step: Step) => describe(step, '', step.role === 'shell' || step.role === 'other' ? 24 : 300)
  const later = moments.filter((moment): moment is Step => moment.kind === 'step' && moment.ref > stopped.ref)
  return later
    .slice(0, STEPS_TO_RETRY)
    .some((step) => step.outcome === 'ok' && step.name === stopped.name && action(step) === action(stopped))
}

/** A question about an edit is a review comment: the edit is being discussed, and is not ruled out. */
const isGivenUp = (stopped: Step, feedback: string, moments: Moment[]) =>
  (stopped.role === 'shell' || !/[?？]/.test(feedback)) && !wasMadeLater(stopped, moments)

function optionsNotPicked(statement: Statement, options: string[], pickedIn: string): Finding[] {
  if (!humanFindings(statement).some(({ kind }) => kind === 'decision')) return []
  const keysNamed: string[] = typedSentences(statement)[0]?.match(/\b[A-H]\b(?! [a-z]{4})/g) ?? []
  const isPicked = (option: string) =>
    pickedIn.includes(oneLine(option).slice(0, 60)) || keysNamed.some((key) => option.startsWith(`${key})`))
  const picked = options.filter((option) => isPicked(option) && !OPEN_ENDED.test(option))
  const others = options.filter((option) => !isPicked(option) && !YES_OR_NO.test(option))
  // An answer in the human's own words may take in any of the options.
  if (picked.length === 0 || others.length === 0) return []
  return [rejected(excerpt(titles(others), FINDING_LENGTH), `the user chose: ${titles(picked)}`, [statement.ref])]
}

/** The options that the human passed over in a turn, and the calls that they stopped and said why. */
export function pathsNotTaken({ request, moments }: Turn, before: Turn | undefined, folder: string): Finding[] {
  const findings =
    request.decides && before?.reply ? optionsNotPicked(request, optionsIn(before.reply), request.question ?? '') : []
  let asking: Step | undefined
  let stopped: Step | undefined
  for (const moment of moments) {
    if (moment.kind === 'step') {
      if ('questions' in moment.input) asking = moment
      else if (moment.outcome === 'rejected') stopped = moment
    } else if (moment.kind === 'statement') {
      const words = typedSentences(moment).join(' ')
      if (moment.channel === 'answer' && asking)
        findings.push(...optionsNotPicked(moment, labelsOffered(asking, moment), words))
      else if (moment.channel === 'feedback' && stopped && isGivenUp(stopped, words, moments))
        findings.push(rejected(describe(stopped, folder), `the user stopped it: ${words}`, [stopped.ref, moment.ref]))
    } else stopped = undefined
  }
  return findings
}
