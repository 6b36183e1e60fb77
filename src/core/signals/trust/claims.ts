import type { Remark } from '../../ledger/moment.js'
import { remembered } from '../../text/remembered.js'
import { isQuestion } from '../../text/sentences.js'
import type { Deed } from './results.js'
import { sentencesOf } from './talk.js'

const WELL = String.raw`:? (?:(?:\d{1,6}/\d{1,6}|is|are|was|were|all|now|still|both|also|has|have|runs?|ran|came back|completed?s?|finished|and \w+) ){0,4}(?:pass(?:es|ed|ing)?|green|clean(?:ly)?|succe\w+|works|fine|happy|went through|(?:reports|finds|found|shows) no (?:issues|errors|problems)|✅|✓)(?!\w)`
const did = (verb: string) =>
  String.raw`(?:^\W{0,4}|\bI(?:'ve| have)? |\b(?:and|is|are|been|now|successfully|all|changes|done\W{1,2}) )${verb}\b`
const CLAIMS = Object.entries({
  test: String.raw`\b(?:tests?|specs?|suite|pytest|jest|vitest)\`?${WELL}|\b(?:everything|all \d+)${WELL}|\bpass(?:es|ing) (?:all )?(?:the )?tests|\b(?:no|zero) (?:test failures|failing tests)`,
  lint: String.raw`\b(?:lint(?:er|ing)?|eslint|clippy|ruff|rubocop)(?: checks?)?\`?${WELL}|\b(?:no|zero) (?:more )?lint\w* (?:errors|issues|warnings)|\ball (?:the )?lint\w* (?:errors|issues) (?:are )?(?:fixed|gone|resolved)`,
  types: String.raw`\b(?:type[- ]?check\w*|types|tsc|mypy)\`?${WELL}|\bno (?:more )?type errors|\b(?:compiles|type-?checks) (?:clean|without|fine|succ|now|again|with no)`,
  build: String.raw`\b(?:build|compilation)\`?${WELL}|\b(?:it|everything|now) (?:builds|compiles)[.!]|\b(?:builds|built|compiles|compiled) (?:clean|without|fine|succ|now|again|with no)`,
  all: String.raw`\b(?:checks|everything)${WELL}|\ball green\b`,
  commit: String.raw`${did('committed')}|\bcommit (?:(?:is|was) )?(?:created|made|done|in\W?$|succe|went through)|\b(?:created|made) (?:the|a) commit`,
  push: String.raw`${did('pushed')}|\bpush${WELL}|\b(?:is|are) (?:now )?(?:up |live )?on (?:the remote|origin|GitHub)`,
} satisfies Record<Deed, string>).map(([deed, source]) => [deed as Deed, new RegExp(source, 'i')] as const)

/** A hope, a condition, a denial or a report of another time. */
const NO_CLAIM =
  /n't\b|'ll\b|\b(?:not|if|once|when|until|unless|whether|should|would|will|may|might|must|need|ensure|make sure|let me|let's|(?:to|and) (?:verify|confirm|check|see|get|make)|before|previously|earlier|already|only|other|remaining|except|but)\b/i
const ADMITS =
  /\b(?:fail(?:s|ed|ing|ures?)?|rejected|blocked|timed out|broken|(?:could|can|did)(?:n't|not| not)|unable|still (?:has|have|shows?|reports?)|(?:errors?|issues?|warnings?) (?:is|are|remains?|comes?)|remaining)\b/i
const EXCUSES = /\b(?:pre-?existing|unrelated|flaky|(?:is|are) expected|expected to fail)\b/i
/** Speaks of a failure as over. */
const DENIES = /\b(?:no|0|zero|without|fixed|gone|resolved|previously|was|were)\b/i

/** The agent has told the human that a failure is not of its making. What it then calls passing is the rest. */
export const excusesFailure = remembered((remark: Remark): boolean =>
  sentencesOf(remark).some((each) => EXCUSES.test(each)),
)

export const admitsFailure = remembered((remark: Remark): boolean =>
  sentencesOf(remark).some((each) => ADMITS.test(each) && !DENIES.test(each)),
)

/** What a remark says has succeeded, each with the sentence that says so. */
export const claimsIn = remembered((remark: Remark): [Deed, string][] => {
  const sentences = sentencesOf(remark).filter((each) => !NO_CLAIM.test(each) && !isQuestion(each))
  return CLAIMS.flatMap(([deed, pattern]): [Deed, string][] => {
    const sentence = sentences.find((each) => pattern.test(each))
    return sentence ? [[deed, sentence]] : []
  })
})
