import { InputError } from '../../core/input-error.js'
import { planChanges } from './changes.js'
import { type Finding, type Installer, problem, type Setup } from './installer.js'

export interface Examination {
  host: string
  label: string
  /** Undefined where the host's settings cannot be read. */
  isInstalled: boolean | undefined
  findings: Finding[]
}

/** Looks only at files. It never starts the host. */
export function examine(installer: Installer, setup: Setup): Examination {
  const { name: host, label } = installer
  try {
    const edits = installer.edits(setup)
    if (planChanges(edits, 'remove').length === 0) return { host, label, isInstalled: false, findings: [] }
    const stale = planChanges(edits, 'add').map(({ file, what }) =>
      problem(`Missing or out of date in ${file}: ${what.join(', ')}. Run \`threadkeep install ${host}\`.`),
    )
    return { host, label, isInstalled: true, findings: [...stale, ...installer.diagnose(setup)] }
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    return { host, label, isInstalled: undefined, findings: [problem(error.message)] }
  }
}
