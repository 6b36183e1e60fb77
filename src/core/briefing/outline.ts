import { clip, oneLine, splitLines } from '../text/clip.js'
import { splitSentences } from '../text/sentences.js'

/** A sentence, heading, list item or line of code in a Markdown text. */
export interface Span {
  text: string
  startsLine: boolean
  bold: boolean
}

/** What is kept or shed whole: a sentence, or the first sentence of every item of a list. */
export interface Unit {
  kind: 'sentence' | 'list' | 'code'
  spans: Span[]
  /** What it makes no sense without: its heading, its lead-in, or the list that it belongs to. */
  needs: Span[]
}

const HEADING = /^#{1,6} +|^(?=\*\*[^*]{1,80}\*\*:?$)/
const NUMBERED = /^(?:\*\*)?(?:(?:step|phase|option|part|issue) )?#?(\d{1,2})[.):]/i
const BULLET = /^(?:[-*•+] |\|)/
const RULER = /^[-*_=|: ]+$/
const SENTENCE_LENGTH = 600
const ITEM_LENGTH = 240

/** Breaks Markdown into spans, in order, and groups them into units. */
export function outline(markdown: string, codeLines = 14): { spans: Span[]; units: Unit[] } {
  const spans: Span[] = []
  const units: Unit[] = []
  const span = (text: string, startsLine: boolean, length: number): Span => {
    spans.push({ text: clip(text.replaceAll('**', ''), length), startsLine, bold: text.includes('**') })
    return spans.at(-1) as Span
  }
  const unit = (kind: Unit['kind'], needs: Span[], first: Span[] = []): Unit => {
    units.push({ kind, spans: first, needs })
    return units.at(-1) as Unit
  }
  /** The heading in force, or the numbered list whose item serves as one. */
  let context: Span[] = []
  let leadIn: Span[] = []
  let bullets: Unit | undefined
  let numbered: { unit: Unit; last: number } | undefined
  let code: Unit | undefined

  for (const raw of splitLines(markdown)) {
    const line = oneLine(raw)
    if (line.startsWith('```')) {
      code = code ? undefined : unit('code', [...context, ...leadIn])
      leadIn = []
    } else if (code) {
      if (line !== '' && code.spans.length <= codeLines)
        code.spans.push(span(code.spans.length < codeLines ? line : '…', true, ITEM_LENGTH))
    } else if (line !== '' && !RULER.test(line)) {
      const heading = HEADING.exec(line)
      const text = line.startsWith('|') ? `- ${line.replace(/^\| ?| ?\|$/g, '')}` : line.slice(heading?.[0].length ?? 0)
      const number = Number(NUMBERED.exec(text)?.[1] ?? Number.NaN)
      const isNested = /^(?: {2}|\t)/.test(raw)
      let list: Unit | undefined
      if (!Number.isNaN(number) && !isNested) {
        if (number !== (numbered?.last ?? Number.NaN) + 1)
          numbered = { unit: unit('list', [...context, ...leadIn]), last: number }
        if (numbered) numbered.last = number
        list = numbered?.unit
        // A heading between two items groups them, and belongs with the list.
        if (list && context !== list.spans) list.needs.push(...context)
        if (list && (heading || /^\S+ \*\*/.test(text))) context = list.spans
        bullets = undefined
      } else if (heading) {
        context = [span(/[:.?!：。？！]\**$/.test(text) ? text : `${text}:`, true, ITEM_LENGTH)]
        bullets = undefined
      } else if (BULLET.test(line) || !Number.isNaN(number)) {
        bullets ??= unit(
          'list',
          isNested && numbered ? numbered.unit.spans : leadIn.length > 0 ? [...context, ...leadIn] : context,
        )
        list = bullets
      } else bullets = undefined
      leadIn = []
      if (heading && !list) continue
      const sentences = line.startsWith('|') ? [text] : splitSentences(text)
      for (const [index, sentence] of sentences.entries()) {
        const each = span(sentence, index === 0, list && index === 0 ? ITEM_LENGTH : SENTENCE_LENGTH)
        if (list && index === 0) list.spans.push(each)
        else {
          if (!list && index === sentences.length - 1 && /[:：]$/.test(each.text)) leadIn = [each]
          unit('sentence', list?.spans ?? context, [each])
        }
      }
    }
  }
  return { spans, units: units.filter((each) => each.spans.length > 0) }
}
