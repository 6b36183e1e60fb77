import { defused } from '../text/briefing-lines.js'
import { excerpt } from '../text/excerpt.js'
import { folderLead, listedPath, PATH_SEPARATOR, splitPath } from '../text/path-list.js'
import { attention } from '../work/attention.js'
import { relativeTo } from '../work/describe.js'
import { type ChangedFile, isInRepository } from '../work/files.js'
import type { Step } from '../work/step.js'
import { touchedSymbols } from '../work/written.js'
import { type Block, type Draft, type Segment, VALUE } from './draft.js'
import type { Scene } from './scene.js'

const MOST_FILES = 150
const MOST_NAMES = 80
const UNCOMMITTED = 'no commit seen'

/** Lists files one folder a line. */
function fileLister(draft: Draft, scene: Scene, head: Pick<Block, 'section' | 'label'>) {
  const blocks = new Map<string, Block>()
  return (path: string, ref: number, state?: string, note = '', source?: object): Segment => {
    const { folder, name } = splitPath(defused(excerpt(relativeTo(scene.fold.work.folder, path), 400)))
    const key = `${state} ${folder}`
    const block =
      blocks.get(key) ?? draft.block({ ...head, ref, state, lead: folderLead(folder), separator: PATH_SEPARATOR })
    blocks.set(key, block)
    return draft.segment(block, listedPath(name, note), 'run', source)
  }
}

function noteOn({ change, steps, path, note }: ChangedFile, symbolCount: number): string {
  if (note !== undefined && steps.length === 0) return note
  const symbols = change === 'deleted' || symbolCount === 0 ? [] : touchedSymbols(steps, path).slice(0, symbolCount)
  return excerpt(
    [change === 'edited' ? [] : change, symbols.length > 0 ? symbols.join(', ') : []].flat().join(': '),
    400,
  )
}

/** The files that were changed, and then the files and symbols that hold the agent's attention. */
export function draftWorkingSet(draft: Draft, scene: Scene): void {
  const { work, dialogue } = scene.fold
  const steps = [...work.remembered, ...dialogue.moments.filter((moment): moment is Step => moment.kind === 'step')]
  const { files, symbols } = attention(steps, work.folder)
  const strengths = new Map(files.map(({ name, strength }) => [name, strength]))
  const pull = (strength = 0) => strength / (strength + 1)

  const listChanged = fileLister(draft, scene, { section: 'state', label: 'Changed' })
  const changed = [...work.files.values()].slice(-MOST_FILES).reverse()
  const stateOf = ({ git, path }: ChangedFile) =>
    git === 'committed' ? git : work.usesGit && isInRepository(path, work.folder) ? UNCOMMITTED : undefined
  const order = [UNCOMMITTED, undefined, 'committed']
  for (const [index, file] of changed
    .toSorted((a, b) => order.indexOf(stateOf(a)) - order.indexOf(stateOf(b)))
    .entries()) {
    const state = stateOf(file)
    const held = pull(strengths.get(file.path))
    const note = noteOn(file, Math.min(6, Math.round(held * (2 + scene.budget / 1500))))
    const value = (state === UNCOMMITTED ? 12 + VALUE.useful / (1 + index / 8) : 9) + 30 * held
    draft.offer([listChanged(file.path, file.ref, state, note, file)], value * scene.emphasis(file.path))
  }

  const listRead = fileLister(draft, scene, { section: 'working', label: 'Read' })
  for (const { name, strength, ref } of files.filter((file) => !work.files.has(file.name)).slice(0, MOST_NAMES)) {
    draft.offer([listRead(name, ref)], (7 + 40 * pull(strength)) * scene.emphasis(name), { quota: 'names' })
  }
  const searched = draft.block({ section: 'working', ref: symbols[0]?.ref ?? 0, label: 'Searched', separator: ', ' })
  for (const { name, strength } of symbols.slice(0, MOST_NAMES)) {
    draft.offer([draft.segment(searched, excerpt(name, 80))], (5 + 36 * pull(strength)) * scene.emphasis(name), {
      quota: 'names',
      unlessNamed: name,
    })
  }
}
