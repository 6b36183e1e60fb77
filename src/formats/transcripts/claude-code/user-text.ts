import { type Part, partsText } from '../../dialects/part.js'
import { type Draft, host, human } from '../../draft.js'
import { type Fields, fields } from '../../json.js'
import { userDrafts } from '../../user-text/user-drafts.js'
import { notHuman } from '../drafts.js'

const PLAN_FEEDBACK = '\n\nUser feedback on this plan: '

/** The text of a user record or a queued command. `marks` is whichever of the two says who wrote it. */
export function userTextDrafts(parts: readonly Part[], channel: Draft<'human'>['channel'], marks: Fields): Draft[] {
  const wholeText = () => partsText(parts.filter(({ type }) => type === 'text'))
  if (marks.isCompactSummary === true) return [host('summary', wholeText())]
  if (typeof marks.planContent === 'string') return planDrafts(marks.planContent, wholeText())
  const drafts = userDrafts(parts, channel)
  if (isByHuman(marks)) return drafts
  // Unwrapped text of the host's is the body of a skill or command.
  const isBody = (draft: Draft) => draft.kind === 'human' && marks.isMeta === true && !marks.origin
  return drafts
    .filter(({ text }) => text !== '')
    .map((draft) => (isBody(draft) ? host('instructions', draft.text) : notHuman(draft)))
}

function isByHuman({ isMeta, origin, promptSource, commandMode, rowSource }: Fields): boolean {
  // A plugin's hook wrote the row, as ours does with a briefing.
  if (rowSource === 'hook') return false
  const isPrompt = commandMode === undefined || commandMode === 'prompt'
  return isMeta !== true && (fields(origin).kind ?? 'human') === 'human' && promptSource !== 'system' && isPrompt
}

function planDrafts(plan: string, text: string): Draft[] {
  const planAt = text.indexOf(plan)
  const start = planAt < 0 ? -1 : text.indexOf(PLAN_FEEDBACK, planAt + plan.length)
  const feedback = start < 0 ? [] : [human('feedback', text.slice(start + PLAN_FEEDBACK.length).trim())]
  return [host('plan', plan), ...feedback]
}
