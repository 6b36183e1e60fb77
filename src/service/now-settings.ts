import type { Requirement } from './options.js'

export type NowSettings = object

export const NOW_SETTINGS: Record<keyof NowSettings, Requirement> = {}
