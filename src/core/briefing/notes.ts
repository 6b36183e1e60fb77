import type { Draft } from './draft.js'
import type { Scene } from './scene.js'

export function draftNotes(_draft: Draft, _scene: Scene): void {}
