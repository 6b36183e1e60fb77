import { redact } from '../secrets/redact.js'
import { DATA, defused } from '../text/briefing-lines.js'
import { inParts, splitLines, withoutControls } from '../text/clip.js'
import { relativeTo } from '../work/describe.js'
import type { Block, Draft, Segment } from './draft.js'
import type { Scene } from './scene.js'

/** A longer line is broken up, so that its start can be kept. */
const LINE_LENGTH = 240

/** Tool text, each line marked as data. */
export function dataSegments(draft: Draft, scene: Scene, block: Block, lines: string[]): Segment[] {
  return lines.map((line) => draft.segment(block, DATA + defused(relativeTo(scene.fold.work.folder, line)), 'mark'))
}

/** Offers each line with the ones before it, so that output is cut only at its end. */
export function offerInOrder(draft: Draft, head: Segment[], lines: Segment[], value: number, fall: number): void {
  for (const index of lines.keys()) draft.offer([...head, ...lines.slice(0, index + 1)], value * fall ** index)
}

/** A text's lines with their own spacing, which an edit has to match. */
export const exactLines = (text: string): string[] =>
  splitLines(redact(withoutControls(text)).toWellFormed())
    .filter((line) => /\S/.test(line))
    .flatMap((line) => inParts(line.trimEnd(), LINE_LENGTH))
