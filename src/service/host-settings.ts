import type { Requirement } from './options.js'

const MODES = ['replace', 'repair'] as const

export interface HostSettings {
  /** `replace` (the default) swaps in a briefing. `repair` lets the host summarise, and adds what that dropped. */
  hostCompaction?: (typeof MODES)[number]
}

export const HOST_SETTINGS: Record<keyof HostSettings, Requirement> = {
  hostCompaction: [(value) => MODES.some((mode) => mode === value), `one of: ${MODES.join(', ')}`],
}
