import { call, type Script, shell } from '../support/histories/index.js'

/** A conversation, and whether a signal should be raised at its end. */
export type PlantedCase = {
  name: string
  script: Script
  expected: boolean
  options?: { contextTokens?: number; window?: number; requiredChecks?: string[] }
}

const planted =
  (expected: boolean) =>
  (name: string, script: Script, options?: PlantedCase['options']): PlantedCase => ({
    name,
    script,
    expected,
    ...(options && { options }),
  })

export const raised = planted(true)
export const lookAlike = planted(false)

export const read = (path: string, text: string) => call('Read', { file_path: path }, text)
export const grep = (pattern: string, text: string) => call('Grep', { pattern }, text)
export const write = (path: string, content: string) => call('Write', { file_path: path, content }, 'ok')
export const edit = (path: string, before: string, after: string) =>
  call('Edit', { file_path: path, old_string: before, new_string: after }, 'ok')
export const fail = (command: string, output: string) => shell(command, output, { failed: true })

export const commit = (message: string) =>
  shell(
    `git add -A && git commit -m "${message}"`,
    `[work 4c1e9ab] ${message}\n 1 file changed, 1 insertion(+), 1 deletion(-)`,
  )
export const push = (branch: string) =>
  shell(`git push origin ${branch}`, `To example.com:team/app.git\n   90d27f3..4c1e9ab  ${branch} -> ${branch}`)

/** Thirteen calls or more: a search for `before`, then a read and an edit in each of the six or more `files`. */
export const sweep = (files: string, before: string, after: string): Script => {
  const paths = files.split(' ')
  return [
    grep(before, paths.map((path) => `${path}:12:${before}`).join('\n')),
    ...paths.flatMap((path) => [read(path, before), edit(path, before, after)]),
  ]
}
