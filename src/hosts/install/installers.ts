import { InputError } from '../../core/input-error.js'
import type { Installer } from './installer.js'

export const INSTALLERS: readonly Installer[] = []

export function installerNamed(name: string): Installer {
  const installer = INSTALLERS.find((each) => each.name === name)
  if (!installer) throw new InputError(`Unknown host "${name}". Use: ${hostNames()}.`)
  return installer
}

export const hostNames = (): string => INSTALLERS.map(({ name }) => name).join(', ')
