import { redact } from '../secrets/redact.js'
import { splitLines } from '../text/clip.js'
import { excerpt } from '../text/excerpt.js'
import { programOutput } from './step.js'

const SCANNED = 60_000
const LINE = 180
const ERROR =
  /\b(?:FAIL(?:ED)?|ERROR|[Ee]rror(?: TS\d+|\[\w+\])?:|\w{1,40}(?:Error|Exception)\b|fatal:|panic:|CONFLICT|[Ee]xpected:? |Received:|not ok )|\(fail\)|\tfail\t|^\[warn\] |[✗✘✖×] |\.\w{1,5}:\d+(?::\d+)?: \S|^\s*\d+:\d+ +error /
const TOTALS =
  /\b\d+ (?:tests? )?(?:pass(?:ed|ing)?|fail(?:ed|ing|ures?)?|errors?|problems?|issues?|successful)\b|^\W{0,4}(?:pass|fail)(?:ed)?:? +\d|^(?:ok|PASS)\b|\b(?:BUILD|TEST) (?:SUCCE|FAIL)|test result:|\ball .{0,30}pass/i
const PASSING = /^\W*(?:ok\b|PASS\b|\(pass\)|[✓✔√])/
const FAILED_TEST = /\bFAIL(?:ED)?\b|\(fail\)|[✗✘✖×] |\tfail\t|not ok /
const NOISE = /^(?:Exit code:? \d+|<\/?\w[\w-]*>|\(Bash completed with no output\)|Shell cwd was reset.*|\W*)$/i

/** The lines of a result, redacted as a whole since a secret may span lines. Of a huge one, both ends. */
function outputLines(output: string): string[] {
  const ends = output.length > 2 * SCANNED ? `${output.slice(0, SCANNED)}\n${output.slice(-SCANNED)}` : output
  const text = programOutput(ends).replace(/<\/?tool_use_error>/g, '')
  const reminder = text.indexOf('<system-reminder>')
  const own = reminder < 0 ? text : text.slice(0, reminder)
  return splitLines(own.includes('PRIVATE KEY') ? redact(own) : own).filter(
    (line) => !NOISE.test(line.slice(0, 200).trim()),
  )
}

/** Task runners put the package's name ahead of each line. */
const prefixOf = (line = '') => /^\S+: /.exec(line)?.[0]

const distinct = (lines: string[], count: number): string[] => {
  const kept = new Set<string>()
  for (const line of lines) {
    if (kept.size === count) break
    kept.add(excerpt(line, LINE))
  }
  return [...kept]
}

/** What a person would look for in a command's output: the totals, and after a failure the first errors. */
export function keyLines(output: string, failed: boolean): string[] {
  const lines = outputLines(output).map((line) => line.slice(0, 1000))
  const totals = lines.filter((line) => TOTALS.test(line) && !PASSING.test(line))
  if (!failed) return distinct(totals.reverse(), 2).reverse()
  // A chain of scripts stops at the one that failed, so only what follows the last one's banner counts.
  const lastScript = lines.slice(
    Math.max(
      0,
      lines.findLastIndex((line) => /^> \S+@\S+ \S+$/.test(line)),
    ),
  )
  const errors = lastScript.filter((line) => ERROR.test(line) && !PASSING.test(line))
  // Which tests failed comes before why, since the first few may fill the room with their details.
  const names = new Set(
    distinct(
      errors.filter((line) => FAILED_TEST.test(line)),
      5,
    ),
  )
  const details = new Set(
    distinct(
      errors.filter((line) => !FAILED_TEST.test(line)),
      Math.max(3, 6 - names.size),
    ),
  )
  const shown = errors.length > 0 ? [...names, ...details] : distinct(lines.slice(-4), 4)
  // Among the totals of many packages, those of the one that failed.
  const failing = totals.findLastIndex((line) =>
    /\b[1-9]\d* (?:tests? )?(?:fail|error|problem|issue)|fail\w*:? +[1-9]/i.test(line),
  )
  return [
    ...new Set([
      ...shown,
      ...distinct(
        totals
          .slice(Math.max(0, failing - 2), failing + 1)
          .filter((line) => prefixOf(line) === prefixOf(totals[failing])),
        3,
      ),
    ]),
  ]
}

/** The start of a result. */
export const firstLines = (output: string, count: number, length = LINE): string[] =>
  outputLines(output.slice(0, 4000))
    .slice(0, count)
    .map((line) => excerpt(line, length))
