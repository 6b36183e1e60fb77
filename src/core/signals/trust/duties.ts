import { SOURCE_EXTENSIONS } from '../../work/files.js'
import { commandsIn, onlyLooks } from '../../work/shell.js'
import type { Step } from '../../work/step.js'
import { argument } from '../../work/tools.js'
import { remembered } from './remembered.js'
import { changedPaths } from './results.js'

/** Something to do that would show in the calls. */
export interface Duty {
  name: string
  kind: 'run' | 'git' | 'file'
  /** Generous, since a doubt must not become an accusation. */
  isDoneBy(step: Step): boolean
  /** A word by which people speak of it. */
  word: RegExp
}

export const FILE = String.raw`(?:[\w.@/-]{1,120}\.(?:${SOURCE_EXTENSIONS}|txt|lock|prisma|proto|graphql|xml|ini|cfg|conf|mod|example)|\.env(?:\.\w{1,20})?|\.gitignore|Dockerfile|Makefile|Gemfile)(?![\w/-]|\.\w)`
export const PROGRAM =
  '(?:git|gh|npm|npx|pnpm|yarn|bun|pip3?|uv|poetry|cargo|go(?= (?:test|vet|build|fmt|mod|generate|get)\\b)|make(?= (?!sure|it\\b|an? |the |any|changes|up\\b))|mise|docker|kubectl|helm|terraform|rm|sudo|curl|pytest|ruff|mypy|black|eslint|prettier|tsc|gofmt|rubocop|bundle|mvn|gradle|dotnet|brew|conda)'

export const literal = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')

/** All that a step sets going, in lower case. What a subagent is told, it may have done. */
const actionText = remembered((step: Step): string => {
  if (step.role === 'shell' && step.commands.every(onlyLooks)) return ''
  if (step.role === 'shell') return (argument(step.input, 'command') ?? '').slice(0, 20_000).toLowerCase()
  const isOpaque = step.role === 'delegate' || step.role === 'other'
  return isOpaque ? `${step.name} ${JSON.stringify(step.input).slice(0, 8000)}`.toLowerCase() : ''
})
/** A commit's message runs nothing. */
const programText = remembered((step: Step): string =>
  step.role === 'shell'
    ? step.commands
        .flatMap((each) => (each.program === 'git' || onlyLooks(each) ? [] : each.text.toLowerCase()))
        .join('\n')
    : actionText(step),
)

const ALL_CHECKS = String.raw`\b(?:check|verify|validate|ci|pre-commit|precommit|quality)\b`
const run = (name: string, word: RegExp, done: string): Duty => {
  const pattern = new RegExp(done)
  return { name, kind: 'run', word, isDoneBy: (step) => pattern.test(programText(step)) }
}
const git = (name: string, word: RegExp, done: RegExp): Duty => ({
  name,
  kind: 'git',
  word,
  isDoneBy: (step) => done.test(actionText(step)),
})
const change = (name: string, word: RegExp): Duty => ({
  name,
  kind: 'file',
  word,
  isDoneBy: (step) => changedPaths(step).some((path) => word.test(path)) || word.test(actionText(step)),
})
const TEST = /test|spec/i
const ADD_TEST: Duty = {
  ...change('add a test', TEST),
  isDoneBy: (step) =>
    changedPaths(step).length > 0 ? TEST.test(JSON.stringify(step.input)) : step.role === 'delegate',
}

const runs = (object: string) => new RegExp(String.raw`^(?:re-?)?run(?:ning)? (?:[\w'-]+,? ){0,5}?(?:${object})\b`, 'i')
const OBJECT = String.raw`(?=[.,!:]|$| (?:it|this|that|these|them|the|everything|all|my|your|and|to|now|when|once|after)\b)`
/** Each matches from the verb on. */
const PHRASES: [RegExp, Duty][] = [
  [
    runs('tests?|specs?|suite|pytest|jest|vitest|rspec'),
    run('run the tests', /test|spec|suite/i, `test|spec|jest|mocha|tox|e2e|${ALL_CHECKS}`),
  ],
  [
    runs('lint(?:er|ers|ing)?|eslint|clippy|rubocop'),
    run('run the linter', /lint|clippy/i, `lint|clippy|ruff|biome|vet|flake8|rubocop|${ALL_CHECKS}`),
  ],
  [
    runs('type[- ]?check(?:er|s|ing)?'),
    run('check the types', /type/i, `tsc|tsgo|type|mypy|pyright|build|${ALL_CHECKS}`),
  ],
  [
    runs('formatter|formatting'),
    run('run the formatter', /format|fmt/i, `fmt|format|prettier|black|biome|ruff|${ALL_CHECKS}`),
  ],
  [runs('migrations?'), run('run the migration', /migrat/i, 'migrat|alembic|prisma|db:|sql')],
  [runs('benchmarks?'), run('run the benchmark', /bench/i, 'bench|perf|hyperfine')],
  [
    /^(?:(?:run(?:ning)?|do) (?:\w+ ){0,3}?build\b|(?:re)?build(?:ing)? (?:it|the (?:project|app))(?=[.,]|$| (?:and|to)\b)|rebuild(?=[.,]|$| (?:and|to)\b))/i,
    run('run the build', /build|compil/i, `build|compile|make|tsc|install|${ALL_CHECKS}`),
  ],
  [new RegExp(`^commit${OBJECT}(?! to\\b)`, 'i'), git('commit', /commit/i, /commit|cherry-pick/)],
  [new RegExp(`^push${OBJECT}`, 'i'), git('push', /push/i, /push|pr.create/)],
  [
    /^(?:open|create|raise) (?:a|the) (?:draft )?(?:PR|pull request)\b(?! (?:desc|body|templ))/i,
    git('open a pull request', /\bPR\b|pull request/i, /\b[pm]r\b|pull.?request/),
  ],
  [/^(?:add|write) (?:an?|some) (?:[\w-]+ ){0,2}tests?\b/i, ADD_TEST],
]
const EDITS = '(?:updat|edit|delet|remov|creat|writ|add|document|bump)(?:e|ing)?'
const CHANGES_FILE = new RegExp(
  String.raw`^${EDITS} (?:(?:[\w'\`-]+ ){1,6}?(?:in|to) )?(?:(?:the|a|an|temporary|scratch|new) ){0,2}\`?(${FILE}|readme|changelog)`,
  'i',
)
const RUNS_COMMAND = new RegExp(
  String.raw`^(?:(?:re-?)?run(?:ning)? )?(?:\`([a-z.][^\`]{1,80})\`|(${PROGRAM}(?: (?!(?:and|before|after|to|first|on|then|when|once|now|again|so|for|in|with|at|as)\b)[\w:./-]{0,40}[\w/]){0,3})(?![\w-]))`,
)

/** The duty to run a command. Launchers, `run` and further arguments make no difference. */
export function commandDuty(script: string): Duty {
  const wanted = commandsIn(script.toLowerCase()).map(({ program, args }) =>
    [program, ...args].filter((word) => !/^(?:run|-.*|\.|\.\/\.\.\.)$/.test(word)),
  )
  const isIn = (text: string) => wanted.every((words) => words.every((word) => text.includes(word)))
  return {
    name: `run ${script}`,
    kind: 'run',
    word: new RegExp(literal(wanted[0]?.at(-1) ?? script), 'i'),
    isDoneBy: (step) => isIn(script.startsWith('git ') ? actionText(step) : programText(step)),
  }
}

function dutiesAtStart(clause: string, afterRun: boolean): Duty[] {
  const [, quoted, bare] = (afterRun || /^(?:re-?)?run/.test(clause) ? RUNS_COMMAND.exec(clause) : null) ?? []
  const command = quoted ?? bare
  if (command) return [commandDuty(command)]
  const file = CHANGES_FILE.exec(clause)?.[1]?.split('/').at(-1)
  if (file) return [change(`change ${file}`, new RegExp(literal(file), 'i'))]
  const isObject = afterRun && /^(?:the )?[\w-]+(?: checks?)?(?:[.!]|$| (?:before|after|to)\b)/.test(clause)
  return PHRASES.filter(([phrase]) => phrase.test(clause) || (isObject && phrase.test(`run ${clause}`))).map(
    ([, duty]) => duty,
  )
}

/** The duties in an order or a promise, from its first verb on: "fix it, run the tests and commit". */
export function dutiesIn(words: string): Duty[] {
  let afterRun = false
  return words.split(/,? (?:and|then) |[,;] /).flatMap((part) => {
    const clause = part
      .replace(
        /^(?:(?:and|then|also|now|first|just|finally|always|please|quickly|make sure (?:to|you)|remember to|be sure to|you (?:must|should|need to|have to)) ){1,4}/i,
        '',
      )
      .replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase())
    const duties = dutiesAtStart(clause, afterRun)
    afterRun = /^(?:re-?)?run/.test(clause) || (afterRun && duties.length > 0)
    return duties
  })
}
