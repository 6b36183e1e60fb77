import { redact } from '../secrets/redact.js'
import { excerptHead, INDENT } from '../text/briefing-lines.js'
import { GAP } from '../text/clip.js'
import { spaceAfter } from '../text/sentences.js'
import { type Block, SECTIONS, type Section, type Segment } from './draft.js'
import type { Frame } from './frame.js'

export const HEADINGS: Record<Section, string> = {
  now: '## Now',
  rules: '## Rules and decisions',
  owed: '## Owed',
  state: '## State',
  history: '## History (all answered; later entries may overturn earlier ones; a yes covered one action)',
  working: '## Working set',
}

export const blockHead = (block: Block): string => excerptHead(block) + (block.lead ? ` ${block.lead}` : '')

function renderBlock(block: Block, chosen: ReadonlySet<Segment>): string | undefined {
  let text: string | undefined
  let previous = ''
  let skipped: Segment | undefined
  // A sentence whose line began with a shed one still starts that line.
  let startsLine = false
  for (const segment of block.segments) {
    startsLine ||= segment.flow !== 'run'
    if (!chosen.has(segment)) {
      skipped = segment
      continue
    }
    const isCut = skipped !== undefined || segment.afterGap === true
    if (text === undefined) text = blockHead(block) + (segment.flow === 'mark' ? INDENT : ' ')
    else text += block.separator ?? (startsLine ? INDENT : isCut ? GAP : spaceAfter(previous))
    text += segment.text
    previous = segment.text
    skipped = undefined
    startsLine = false
  }
  // Two names side by side can read as a variable and its value.
  if (text !== undefined && block.separator) return redact(text)
  return text !== undefined && skipped?.flow === 'mark' && text.includes(INDENT) ? `${text}${INDENT}| …` : text
}

export function render(
  { head, standing, foot }: Frame,
  blocks: readonly Block[],
  chosen: ReadonlySet<Segment>,
): string {
  const sections = new Map<Section, string[]>(SECTIONS.map((section) => [section, section === 'now' ? [standing] : []]))
  const inHistory = blocks.filter(({ section }) => section === 'history').sort((a, b) => a.ref - b.ref)
  for (const block of [...blocks.filter(({ section }) => section !== 'history'), ...inHistory]) {
    const text = renderBlock(block, chosen)
    if (text !== undefined) sections.get(block.section)?.push(text)
  }
  const parts = [...sections]
    .filter(([, lines]) => lines.length > 0)
    .map(([section, lines]) => [HEADINGS[section], ...lines].join('\n'))
  return [head, ...parts, foot].join('\n\n')
}
