import type { Remark } from '../ledger/moment.js'
import { redact } from '../secrets/redact.js'
import { splitLines } from '../text/clip.js'
import { excerpt } from '../text/excerpt.js'
import { hasFailed, isOutdated } from '../work/checks.js'
import { relativeTo } from '../work/describe.js'
import { enclosingSymbol, fileDeclaring } from '../work/file-text.js'
import { changesBy, isEdit } from '../work/files.js'
import type { Scene } from './scene.js'

const ITEM = /^\d{1,2}[.)] .*?`([\w./-]{4,200})(?:\(\))?`/

/**
 * Where the agent has listed the places that it means to change: which of them its edits have reached since. It is said
 * only where every item names a different place, and the edits have reached some and not all.
 */
export function progressOnList({ fold, steps, turnStart, inProgress }: Scene): string | undefined {
  if (!inProgress) return undefined
  const remarks = fold.dialogue.moments
    .slice(-60)
    .filter((moment): moment is Remark => moment.kind === 'remark' && moment.ref >= turnStart)
  const remark = remarks.findLast(({ text }) => /^2[.)] /m.test(text))
  const lines = splitLines(redact(remark?.text ?? '').slice(0, 6000)).filter((line) => /^\d{1,2}[.)] /.test(line))
  const items = lines.flatMap((line) => ITEM.exec(line)?.[1] ?? [])
  if (!remark || items.length < lines.length || new Set(items).size < items.length) return undefined
  const edits = steps.filter((step) => step.ref > remark.ref && step.outcome === 'ok' && isEdit(step))
  const places = edits.flatMap((edit) => [
    ...changesBy(edit).map(([path]) => `/${path}`),
    `/${enclosingSymbol(steps, edit)}`,
  ])
  const reached = items.filter((name) => places.some((place) => place.endsWith(`/${name}`)))
  const left = items.filter((item) => !reached.includes(item))
  if (reached.length === 0 || left.length === 0) return undefined
  const located = (name: string) => {
    const path = fileDeclaring(steps.slice(-40), name)
    return path ? `${name} (${excerpt(relativeTo(fold.work.folder, path), 100)})` : name
  }
  return `Of your list at [${remark.ref}], edited so far: ${reached.join(', ')}. No edit seen yet: ${left.map(located).join(', ')}.`
}

/** What the last check leaves to do in a turn that is under way. */
export function checkToRerun({ fold, steps, turnStart, inProgress }: Scene): string | undefined {
  const check = fold.work.facts.list('Check').at(-1)
  if (!inProgress || !check) return undefined
  const subject = `\`${excerpt(check.subject, 100)}\` [${check.ref}]`
  if (hasFailed(check) && check.ref >= turnStart) return `Not yet seen to pass: ${subject}.`
  const hasEdited = steps.slice(-40).some((step) => step.ref >= turnStart && step.outcome === 'ok' && isEdit(step))
  return hasEdited && isOutdated(check) ? `Not rerun since your edits: ${subject}.` : undefined
}
