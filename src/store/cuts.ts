import type { Engine } from './engines/engine.js'

export type CutStore = object

export const cuts = (_engine: Engine): CutStore => ({})
