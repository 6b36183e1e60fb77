import { redact } from '../../secrets/redact.js'
import { oneLine, splitLines } from '../../text/clip.js'

const TEX = /\$\$([^$]{5,200})\$\$|\\\[([^$]{5,200}?)\\\]/g
const EQUATION = /^[\p{L}][\p{L}\p{N}_ ()%]{0,40} = [\p{L}\p{N}_ ().,%^²√Σ+*/×÷·−-]{5,140}$/u
const ARITHMETIC = /[\p{L}\p{N})] [+*/×÷·−-] [\p{L}\p{N}(]/u
const CODE = /^(?:const|let|var|int|return|export|set|local|if|for) |\p{L}\.\p{L}|\/\/|\(\)/u
const PROSE = /(?:\p{L}{2,20},? ){5}/u

/** An equation between named quantities. A sum of bare numbers is a calculation, and a statement in a program is code. */
function isFormula(text: string): boolean {
  if (!EQUATION.test(text) || CODE.test(text) || PROSE.test(text)) return false
  const value = text.slice(text.indexOf(' = '))
  return ARITHMETIC.test(value) && (value.match(/(?:[=(+*/×÷·−-] ?)\p{L}/gu)?.length ?? 0) >= 2
}

/** The formulas in a Markdown text: displayed TeX, and equations on a line or in backticks of their own. */
export function formulasIn(markdown: string): string[] {
  if (!markdown.includes('=')) return []
  const text = redact(markdown)
  const formulas = [...text.matchAll(TEX)]
    .map(([, a, b]) => oneLine(a ?? b ?? ''))
    .filter((tex) => /=/.test(tex) && /[\\^_]/.test(tex) && !/[;`"]/.test(tex))
  let fence: string | undefined
  for (const line of splitLines(text)) {
    if (line.trimStart().startsWith('```')) fence = fence === undefined ? line.trim().slice(3) : undefined
    else if (line.includes(' = ') && /^(?:|text|math)$/.test(fence ?? '')) {
      const parts = oneLine(line.replaceAll('**', '')).split(/`|: /)
      formulas.push(...parts.map((part) => part.replace(/^[-*] |\.$/g, '')).filter(isFormula))
    }
  }
  return formulas
}
