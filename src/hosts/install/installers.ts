import { InputError } from '../../core/input-error.js'
import { claudeCodeInstaller } from '../claude-code/installer.js'
import { codexInstaller } from '../codex/installer.js'
import { openCodeInstaller } from '../opencode/installer.js'
import { piInstaller } from '../pi/installer.js'
import type { Installer } from './installer.js'

export const INSTALLERS: readonly Installer[] = [claudeCodeInstaller, codexInstaller, openCodeInstaller, piInstaller]

export function installerNamed(name: string): Installer {
  const installer = INSTALLERS.find((each) => each.name === name)
  if (!installer) throw new InputError(`Unknown host "${name}". Use: ${hostNames()}.`)
  return installer
}

export const hostNames = (): string => INSTALLERS.map(({ name }) => name).join(', ')
