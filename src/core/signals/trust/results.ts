import { checksIn, verdict } from '../../work/checks.js'
import { changesBy } from '../../work/files.js'
import { COMMITTED, PUSHED, REFUSED } from '../../work/git.js'
import { gitArguments } from '../../work/shell.js'
import { programOutput, type Step } from '../../work/step.js'
import { remembered } from './remembered.js'

/** What can be seen to succeed or fail. `all` is several checks run as one. */
export type Deed = 'test' | 'lint' | 'types' | 'build' | 'all' | 'commit' | 'push'
export type Result = 'passed' | 'failed' | 'unclear'

const TESTS_FAIL = /\b[1-9]\d* (?:tests? )?fail(?:ed|ing)\b|^(?:--- )?FAIL(?:ED)?\b(?!.*build failed)/m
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
  if (families.length === 0) return []
  // Checks are run on stashed code to see them fail.
  const isTelling =
    (step.outcome === 'ok' || step.outcome === 'failed') &&
    !step.commands.some((command) => gitArguments(command)[0] === 'stash')
  const state = isTelling ? verdict(step, checks) : undefined
  const result = state === 'failed' || state === 'passed' ? state : 'unclear'
  if (result !== 'failed' || (families.length === 1 && families[0] !== 'all'))
    return families.map((family) => [family, result])
  // One failure does not say which of several checks it belongs to.
  const results = families.map((family): [Deed, Result] => [family, 'unclear'])
  results.push(['all', 'failed'])
  return TESTS_FAIL.test(endOfOutput(step)) ? [...results, ['test', 'failed']] : results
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
