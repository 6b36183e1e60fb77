import { execFileSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { print } from '../markdown.js'
import { reportTurns } from './turns.js'

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url))

export async function reportHosts(): Promise<void> {
  await reportTurns()
  if (process.platform !== 'linux') return print('The real hosts are measured only on Linux.')
  const tsx = ['--import', 'tsx']
  const isolated = [...tsx, path('../../test/hosts/harness/isolate.ts'), process.execPath, ...tsx]
  for (const script of ['real-host.ts', 'other-hosts.ts'])
    execFileSync(process.execPath, [...isolated, path(script)], { stdio: 'inherit' })
}
