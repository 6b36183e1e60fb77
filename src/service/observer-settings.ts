import type { Requirement } from './options.js'

export type ObserverSettings = object

export const OBSERVER_SETTINGS: Record<keyof ObserverSettings, Requirement> = {}
