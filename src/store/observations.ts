import type { Engine } from './engines/engine.js'

export type ObservationStore = object

export const observations = (_engine: Engine): ObservationStore => ({})
