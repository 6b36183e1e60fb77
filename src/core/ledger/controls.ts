import type { Control, ItemKey } from '../conversation/control.js'
import { redact } from '../secrets/redact.js'
import { oneLine } from '../text/clip.js'
import { relativeTo } from '../work/describe.js'
import type { Fold } from './fold.js'
import { requestText } from './moment.js'
import { applyObservation } from './observations.js'

const isSame = (a: ItemKey, b: ItemKey) => a.kind === b.kind && a.text === b.text

/** The controls without each drop, lift or rewording that a later `restore` took back, and without that `restore`. */
export function inEffect(controls: readonly Control[]): Control[] {
  const kept: Control[] = []
  for (const control of controls) {
    const undone =
      control.action === 'restore'
        ? kept.findLastIndex((each) => 'item' in each && each.action !== 'restore' && isSame(each.item, control.item))
        : -1
    if (undone >= 0) kept.splice(undone, 1)
    else kept.push(control)
  }
  return kept
}

/** The human's own words in a control, as the ledger holds them. */
export function wordsOf(control: Control): string | undefined {
  if (control.action === 'pin') return redact(control.text).trim()
  return 'text' in control ? oneLine(redact(control.text)) : undefined
}

/** A control on an item that is not on this branch changes nothing. */
export function applyControl(fold: Fold, control: Control): void {
  const { rules, steering, pins } = fold
  const ref = Math.min(control.afterRef, fold.lastRef)
  const words = wordsOf(control) ?? ''
  if (control.action === 'observe') applyObservation(fold, control)
  else if (control.action === 'add-rule' && control.isWish)
    steering.wishes.push({ text: words, ref: control.ref ?? ref })
  else if (control.action === 'add-rule') rules.addByHand(words, control.ref ?? ref)
  else if (control.action === 'pin')
    pins.push({ text: words, ref: control.ref ?? ref, message: -1, origin: control.origin ?? 'human' })
  else if (control.action === 'redirect') {
    const [on, not] = [control.on, control.not].map((topic) => topic && oneLine(redact(topic)))
    steering.focus = on || not ? { on, not, ref } : undefined
  } else if (control.action === 'restore') restore(fold, control.item, ref)
  else if (control.item.id?.startsWith('note-')) {
    fold.observations.overruled.add(control.item.text)
    if (control.action === 'reword') steering.corrections.push({ text: words, ref, byHand: true })
  } else if (control.item.kind === 'rule') {
    rules.endByHand(control.item.text, control.action === 'reword' ? { text: words, ref } : undefined)
    if (control.action === 'drop') steering.drop(control.item.text)
  } else {
    remove(fold, control.item)
    if (control.action === 'reword') steering.reword(control.item.text, words, ref)
    else steering.drop(control.item.text)
  }
}

function restore({ rules, dialogue }: Fold, { kind, text }: ItemKey, ref: number): void {
  // Said anew, so that it comes after the words that lifted it.
  if (kind === 'rule' && rules.all.some((rule) => rule.passage.text === text)) rules.addByHand(text, ref)
  if (kind !== 'request') return
  dialogue.settle()
  const request = dialogue.moments.findLast((moment) => moment.kind === 'statement' && requestText(moment) === text)
  if (request?.kind !== 'statement' || dialogue.open.includes(request)) return
  request.cancelled = false
  dialogue.open = [...dialogue.open, request].sort((a, b) => a.ref - b.ref)
}

function remove({ dialogue, work, pins }: Fold, { kind, text }: ItemKey): void {
  if (kind === 'request') {
    for (const request of dialogue.open) request.cancelled ||= requestText(request) === text
    dialogue.open = dialogue.open.filter(({ cancelled }) => !cancelled)
  } else if (kind === 'approval') {
    dialogue.settle()
    if (dialogue.waiting?.text === text) dialogue.waiting = undefined
  } else if (kind === 'pin') pins.splice(0, pins.length, ...pins.filter((pin) => pin.text !== text))
  else if (kind === 'job' || kind === 'todo') {
    const fact = work.facts.get(kind === 'job' ? 'Job' : 'Todo', text)
    if (fact) fact.state = kind === 'job' ? 'ended' : 'cancelled'
  } else if (kind === 'failure') {
    for (const fact of [...work.facts.list('Check'), ...work.facts.list('Error')])
      if (fact.subject === text.split('\n', 1)[0]) work.facts.delete(fact)
  } else if (kind === 'artifact') {
    for (const path of work.files.keys()) if (relativeTo(work.folder, path) === text) work.files.delete(path)
  }
}
