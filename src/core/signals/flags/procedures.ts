import type { Passage } from '../../speech/passages.js'
import { remembered } from '../../text/remembered.js'
import { isQuestion } from '../../text/sentences.js'
import { dutiesIn, FILE } from '../trust/duties-in.js'
import type { Duty } from '../trust/duty.js'

export type Occasion = 'commit' | 'push' | 'pull request' | 'reply'

/** Something to be done, once files have changed, by the time of an occasion. */
export interface Procedure {
  duty: Duty
  dueAt: Occasion[]
  /** Only a change to a path that holds this calls for it. */
  path?: string
  /** A run that fails is not enough. */
  mustPass?: boolean
}

const OCCASION = String.raw`(?:(?:you|we|each|every|any|a|the|git|ever|making|make|open(?:ing)?|creat(?:e|ing)) ){0,3}(commit|push|PR\b|pull request|finish|(?:say|tell|call|report|declar|claim|mark|hand)\w* [^,.]{0,30}?(?:done|finished|complete|back))\w*(?: or (commit|push)\w*)?(?: anything| code| changes)?`
const BEFORE = new RegExp(String.raw`\b(?:before|prior to) ${OCCASION}`, 'i')
const WITHOUT = new RegExp(
  String.raw`\b(?:never|don'?t|do not|no) ${OCCASION} (?:without|before|until|unless) (?:first |you(?:'ve| have)? )?`,
  'i',
)
const NEEDS =
  /\b(?:only (commit|push) after|(?:every|each) (commit|push|change) (?:needs|requires|must (?:have|include))) /i
const ON_CHANGE = new RegExp(
  String.raw`\b(?:(?:whenever|(?:every|each|any) ?time|after|when|if) (?:you )?(?:chang|edit|modif|touch|updat|mak(?:e|ing) (?:an? |any )?(?:code )?(?:change|edit))\w*|(?:after|with|for) (?:every|each|any) (?:code )?(?:change|edit)s?(?: you make)?)(?: (?:(?:to|the|any|an?|anything|files?|in|under) ){0,4}\`?(${FILE}|[\w.-]{1,60}/[\w./-]{0,60}|\*?\.\w{1,8}|\w{2,20}(?= files?\b|,))\`?(?: files?)?|(?: (?:the |any )?(?:code|anything|files?))?(?=[,.:]|$| (?:always |please )?(?:re-?)?run))`,
  'i',
)
const MUST_PASS =
  /\b(?:make sure |ensure )?(?:that )?((?:the |all )?[\w`-]+) (?:must |should |(?:have|has|needs?) to )?(?:pass(?:es)?|(?:be|is|are) (?:green|passing))\b/i

const occasionOf = (word: string): Occasion =>
  /^commit/i.test(word) ? 'commit' : /^push/i.test(word) ? 'push' : /^p/i.test(word) ? 'pull request' : 'reply'

const EXTENSIONS = new Map(Object.entries({ python: '.py', go: '.go', rust: '.rs', typescript: '.ts', ruby: '.rb' }))

function pathFor(name = ''): string | undefined {
  if (/^(?:|code|anything|any|an?|the|files?|source)$/i.test(name)) return undefined
  return EXTENSIONS.get(name.toLowerCase()) ?? name.replace('*', '')
}

export const proceduresIn = remembered(({ text }: Passage): Procedure[] => {
  const without = WITHOUT.exec(text)
  const timed = without ?? BEFORE.exec(text) ?? NEEDS.exec(text)
  const match = timed ?? ON_CHANGE.exec(text)
  if (!match || isQuestion(text)) return []
  const sides = [without ? '' : text.slice(0, match.index), text.slice(match.index + match[0].length)]
  if (sides.some((side) => /\b(?:no need|don'?t (?!forget)|do not (?!forget)|skip|if|I(?:'ll| will))\b/i.test(side)))
    return []
  const dueAt: Occasion[] = timed ? timed.slice(1).filter(Boolean).map(occasionOf) : ['reply']
  return sides
    .map((side) =>
      side
        .replace(/^[\s,:*-]+|^.{0,30}: /, '')
        .replace(/^an? /, 'add a ')
        .replace(/^(?:don'?t|do not) forget to /i, ''),
    )
    .flatMap((side) => dutiesIn(side.replace(MUST_PASS, 'run $1').trim()))
    .filter(({ kind }) => kind !== 'git' || !timed)
    .map((duty) => ({ duty, dueAt, path: timed ? undefined : pathFor(match[1]), mustPass: MUST_PASS.test(text) }))
})
