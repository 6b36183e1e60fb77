import { existsSync } from 'node:fs'
import { sep } from 'node:path'
import { InputError } from '../core/input-error.js'
import { type Change, makeChange, planChanges } from '../hosts/install/changes.js'
import { type Examination, examine } from '../hosts/install/examine.js'
import { type Finding, type Installer, problem, type Setup } from '../hosts/install/installer.js'
import { hostNames, INSTALLERS, installerNamed } from '../hosts/install/installers.js'
import { currentSetup } from '../hosts/install/setup.js'
import { reasonOf } from '../service/host/notices.js'
import { readSettings } from '../service/settings.js'
import { EXIT } from './exit-codes.js'
import { printJson, printLines } from './print.js'

const named = (hosts: string[]) => (hosts.length > 0 ? [...new Set(hosts)].map(installerNamed) : INSTALLERS)

const findingLine = ({ level, text }: Finding) => `  ${level === 'problem' ? 'Problem' : 'Note'}: ${text}`

function planAll(installers: readonly Installer[], setup: Setup, direction: 'add' | 'remove') {
  return installers.map((installer) => ({ installer, changes: planChanges(installer.edits(setup), direction) }))
}

function carryOut(changes: readonly Change[], setup: Setup, sign: '+' | '-', isDryRun: boolean): void {
  for (const change of changes) {
    if (!isDryRun) makeChange(change, setup)
    const verb = change.before === undefined ? 'create' : change.after === undefined ? 'delete' : 'change'
    printLines([
      `  ${isDryRun ? `would ${verb}` : `${verb}d`} ${change.file}`,
      ...change.what.map((what) => `    ${sign} ${what}`),
    ])
  }
}

export function install(hosts: string[], { dryRun = false }): void {
  const setup = currentSetup()
  const installers = named(hosts).filter((installer) => hosts.length > 0 || existsSync(installer.folder(setup)))
  if (installers.length === 0) throw new InputError(`No agent's settings were found. Name one: ${hostNames()}.`)
  const plans = planAll(installers, setup, 'add').map((plan) => ({ ...plan, notes: plan.installer.notes(setup) }))
  for (const { installer, changes, notes } of plans) {
    printLines([`${installer.label}:${changes.length === 0 ? ' already installed, nothing changed' : ''}`])
    carryOut(changes, setup, '+', dryRun)
    printLines(notes.map((text) => `  ${text}`))
    if (!dryRun) printLines(examine(installer, setup).findings.map(findingLine))
  }
  if (setup.dist.split(sep).includes('_npx')) {
    printLines(["This copy is in npx's cache, which npm may clear. Install the package globally, and run this again."])
  }
}

export function uninstall(hosts: string[], { dryRun = false }): void {
  const setup = currentSetup()
  for (const { installer, changes } of planAll(named(hosts), setup, 'remove')) {
    printLines([`${installer.label}:${changes.length === 0 ? ' not installed, nothing changed' : ''}`])
    // The host's settings go first, so that they never name a file that is gone.
    carryOut(changes.toReversed(), setup, '-', dryRun)
  }
  if (existsSync(setup.data)) printLines([`Stored conversations stay in ${setup.data}.`])
}

type Checked = { findings: Finding[] }

const hasProblem = ({ findings }: Checked) => findings.some(({ level }) => level === 'problem')

function verdict(examination: Examination): string {
  if (examination.isInstalled === undefined) return 'cannot be checked'
  if (!examination.isInstalled) return `not installed (\`threadkeep install ${examination.host}\`)`
  return hasProblem(examination) ? 'installed, but needs attention' : 'installed'
}

/** What would fail every hook, whichever the host. */
async function examineData({ data }: Setup): Promise<Finding[]> {
  const { withStore } = await import('./open.js')
  try {
    readSettings(data)
    await withStore((store) => store.list(), { readOnly: true })
    return []
  } catch (error) {
    return [problem(reasonOf(error))]
  }
}

export async function doctor(names: string[], { json = false }): Promise<void> {
  const setup = currentSetup()
  const hosts = named(names).map((installer) => examine(installer, setup))
  const data = { folder: setup.data, findings: await examineData(setup) }
  const section = (heading: string, { findings }: Checked) => [heading, ...findings.map(findingLine)]
  if (json) printJson({ hosts, data })
  else {
    printLines(hosts.flatMap((each) => section(`${each.label}: ${verdict(each)}`, each)))
    printLines(section(`Data: ${data.folder}`, data))
  }
  const isMissing = names.length > 0 && hosts.some(({ isInstalled }) => !isInstalled)
  if (isMissing || [...hosts, data].some(hasProblem)) process.exitCode = EXIT.fault
}
