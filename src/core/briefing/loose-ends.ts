import { todosOf } from '../ledger/todos.js'
import { redact } from '../secrets/redact.js'
import { announcesWork } from '../speech/narration.js'
import { defused } from '../text/briefing-lines.js'
import { clip, oneLine, plural } from '../text/clip.js'
import { splitSentences } from '../text/sentences.js'
import { relativeTo } from '../work/describe.js'
import { UNPUSHED } from '../work/git-commits.js'
import { onlyLooksAround } from '../work/step.js'
import { isOpenTodo } from '../work/todos.js'
import { checkToRerun, progressOnList } from './progress.js'
import type { Scene } from './scene.js'
import { changesThings } from './steps.js'

/** An announcement this short means nothing without the sentence before it. */
const BARE_ANNOUNCEMENT = 50
const INTENTION_LENGTH = 280

/** What the record shows to be unfinished, the most pressing first. These are facts: no next step is invented. */
export function looseEnds(scene: Scene): string[] {
  return [
    progressOnList(scene) ?? intention(scene),
    lastCall(scene),
    conflict(scene),
    checkToRerun(scene),
    ...owed(scene),
    ...unsaved(scene),
  ].filter((line) => line !== undefined)
}

/** What the agent last said that it would do, where it has only looked around since. */
function intention({ moments, steps, inProgress, turnStart, fold }: Scene): string | undefined {
  const remark = moments.findLast((moment) => moment.kind !== 'step')
  if (!inProgress || remark?.kind !== 'remark' || remark.ref < turnStart) return undefined
  if (steps.some((step) => step.ref > remark.ref && !onlyLooksAround(step))) return undefined
  const lastLine = oneLine(redact(remark.text).trimEnd().split('\n').at(-1)?.slice(-2000) ?? '')
  const [last = '', before = ''] = splitSentences(lastLine.replaceAll('**', '')).reverse()
  if (!announcesWork(last) || fold.steering.isDropped(last) || fold.steering.isDropped(before)) return undefined
  const words = relativeTo(fold.work.folder, last.length < BARE_ANNOUNCEMENT ? `${before} ${last}`.trim() : last)
  return `You said at [${remark.ref}], and have changed nothing since: "${defused(redact(clip(words, INTENTION_LENGTH)))}"`
}

function lastCall({ inProgress, hasTail, steps, fold }: Scene): string | undefined {
  const last = steps.at(-1)
  if (!inProgress || hasTail || !last || last !== fold.dialogue.moments.at(-1) || last.byHuman) return undefined
  if (last.outcome === 'none' && last.ref === fold.lastRef)
    return `Call [${last.ref}] has no result: check whether it ran.`
  const isDeed = last.outcome === 'ok' && changesThings(last)
  return isDeed ? `Call [${last.ref}] is done, and the user has not been told.` : undefined
}

/** The human may have finished an older one themselves. */
function conflict({ fold: { work }, nowStart }: Scene): string | undefined {
  if (!work.conflict || work.conflict.ref < nowStart) return undefined
  return `\`git ${work.conflict.verb}\` stopped on a conflict at [${work.conflict.ref}], and was not seen to finish.`
}

function owed({ fold, standing: { waiting } }: Scene): string[] {
  const todos = todosOf(fold).filter(isOpenTodo).length
  const jobs = fold.work.facts.list('Job').filter(({ state }) => state === 'running').length
  const parts = [
    waiting ? `The user has not answered your question at [${waiting.refs[0]}]` : [],
    todos > 0 ? plural(todos, 'open todo') : [],
    jobs > 0 ? plural(jobs, 'running job') : [],
  ].flat()
  return parts.length > 0 ? [`${parts.join('; ')} (see Owed).`] : []
}

function unsaved({ fold: { work } }: Scene): string[] {
  if (!work.usesGit) return []
  const files = [...work.files.values()]
  const isPending = files.some((file) => work.isPending(file))
  const outside = files.filter((file) => work.isStray(file)).length
  const unpushed = work.facts.list('Commit').filter(({ state }) => state === UNPUSHED).length
  const parts = [
    // No count: git may ignore some of them, and know of others.
    isPending ? 'Changed files with no commit seen' : [],
    unpushed > 0 ? `${plural(unpushed, 'commit')} with no push seen` : [],
    outside > 0 ? `${plural(outside, 'file')} changed outside version control and not seen restored` : [],
  ].flat()
  return parts.length > 0 ? [`${parts.join('; ')} (see State).`] : []
}
