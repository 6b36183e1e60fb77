import { type Control, humanControls } from '../core/conversation/control.js'
import { digestOf } from '../store/digest.js'

/** A receipt's `controlsDigest`. The observer's edits are left out, since they must not force a compaction. */
export const digestOfControls = (controls: readonly Control[]): string =>
  digestOf(JSON.stringify(humanControls(controls)))
