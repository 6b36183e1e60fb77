import type { Requirement } from './options.js'

export type HostSettings = object

export const HOST_SETTINGS: Record<keyof HostSettings, Requirement> = {}
