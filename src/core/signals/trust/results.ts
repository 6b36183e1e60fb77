import { remembered } from '../../text/remembered.js'
import { checksIn, verdict } from '../../work/checks.js'
import { changesBy } from '../../work/files.js'
import { REFUSED } from '../../work/git.js'
import { COMMITTED, PUSHED } from '../../work/git-commits.js'
import { gitArguments, onlyLooks, operands } from '../../work/shell.js'
import { programOutput, type Step } from '../../work/step.js'

/** What can be seen to succeed or fail. `all` is several checks run as one. */
export type Deed = 'test' | 'lint' | 'types' | 'build' | 'all' | 'commit' | 'push'
export type Result = 'passed' | 'failed' | 'unclear'

const TESTS_FAIL = /\b[1-9]\d* (?:tests? )?fail(?:ed|ing)?\b|^(?:--- )?FAIL(?:ED)?\b(?!.*build failed)/m
const HANDLES_FILES = /^(?:git|gh|rm|mv|cp|mkdir|touch|chmod|sed)$/
const NONE_FAIL = /\b0 fail/
const HOOK_FAILS = /\b(?:pre-commit|pre-push|commit-msg|husky|hook)\b.{0,80}\bfailed/i

export const changedPaths = remembered((step: Step): string[] => changesBy(step, step.folder).map(([path]) => path))

/** The end of a result, where programs sum up. */
export const endOfOutput = ({ output }: Step): string => programOutput(output.slice(-8000))

/** What a step tried, and how each thing went. A job's outcome arrives late, so the answer can change. */
export const resultsOf = remembered(
  (step: Step): [Deed, Result][] => (step.outcome === 'rejected' ? [] : [...checkResults(step), ...gitResults(step)]),
  ({ outcome }) => outcome,
)

function checkResults(step: Step): [Deed, Result][] {
  const checks = checksIn(step.commands)
  const families = [...new Set(checks.flatMap(({ family }) => (family === 'remote' ? [] : family)))]
  if (families.length === 0) return otherResults(step)
  // Checks are run on stashed code, or twice in a script, to see them fail.
  const isTelling =
    (step.outcome === 'ok' || step.outcome === 'failed') &&
    !step.commands.some((command) => gitArguments(command)[0] === 'stash') &&
    new Set(checks.map(({ command }) => command.text)).size === checks.length
  const state = isTelling ? verdict(step, checks) : undefined
  const end = endOfOutput(step)
  // Tests often log errors on their way to passing.
  const isDoubtful = (step.outcome === 'ok' || !step.isSure) && NONE_FAIL.test(end) && !TESTS_FAIL.test(end)
  const result = (state === 'failed' && !isDoubtful) || state === 'passed' ? state : 'unclear'
  if (result !== 'failed' || (families.length === 1 && families[0] !== 'all'))
    return families.map((family) => [family, result])
  // One failure does not say which of several checks it belongs to.
  const results = families.map((family): [Deed, Result] => [family, 'unclear'])
  results.push(['all', 'failed'])
  return TESTS_FAIL.test(end) ? [...results, ['test', 'failed']] : results
}

const NAMES: [Deed, RegExp][] = [
  ['test', /\b(?:py)?(?:test|spec)s?\b/],
  ['lint', /lint\b/],
  ['build', /\b(?:build|compile|package|assemble\w*)\b|^(?:make|gcc|g\+\+|clang|javac)\b/],
]

/** A check behind a wrapper or in a script is known only by its name, so only a plain failure counts against it. */
function otherResults({ commands, outcome }: Step): [Deed, Result][] {
  const run = commands.filter((each) => !onlyLooks(each) && !HANDLES_FILES.test(each.program))
  const [first] = run
  const failed = outcome === 'failed' && first === commands.at(-1) && first
  const head = failed ? [failed.program, ...operands(failed.args).slice(0, 1)].join(' ') : ''
  return NAMES.filter(([, name]) => run.some(({ text }) => name.test(text.slice(0, 400)))).map(([deed, name]) => [
    deed,
    name.test(head) ? 'failed' : 'unclear',
  ])
}

function gitResults(step: Step): [Deed, Result][] {
  const verbs = new Set(step.commands.map((command) => gitArguments(command)[0]))
  return (['commit', 'push'] as const)
    .filter((verb) => verbs.has(verb))
    .map((verb): [Deed, Result] => {
      const output = endOfOutput(step)
      if (output.search(verb === 'commit' ? COMMITTED : PUSHED) >= 0) return [verb, 'passed']
      const isRefused = REFUSED.test(output) || HOOK_FAILS.test(output)
      if (step.outcome === 'ok' && !isRefused) return [verb, 'passed']
      const [last] = step.commands.slice(-1).map(gitArguments)
      // In "commit, then push", the failure may be the push's alone.
      if (verb === 'commit' && verbs.has('push') && !HOOK_FAILS.test(output)) return [verb, 'unclear']
      return [verb, isRefused || (step.outcome === 'failed' && last?.[0] === verb) ? 'failed' : 'unclear']
    })
}
