import type { Fold } from '../../core/ledger/fold.js'
import { noteItems } from '../../core/ledger/observed-items.js'
import type { LedgerAnswer } from '../../core/live/question.js'
import { answererRequest } from '../../observer/asked-prompts.js'
import type { Store } from '../../store/store.js'
import { type Asked, ask } from './ask.js'
import { type CallOptions, setupOf } from './options.js'

export type AnswerOptions = Pick<CallOptions, 'model' | 'timeout' | 'signal' | 'home'>
export type ModelAnswer = Asked & { model: string }

const MOST_FOUND = 24

/** A free-form answer, each point with its references. Undefined where no model is chosen, or the user's is switched off. */
export async function answerWithModel(
  conversation: { store: Store; id: string; fold: Fold },
  question: string,
  { topic, items }: LedgerAnswer,
  options: AnswerOptions,
): Promise<ModelAnswer | undefined> {
  const { store, id, fold } = conversation
  const setup = setupOf(options)
  const [model] = setup.compressors
  if (!model || (!setup.isOn && options.model === undefined)) return undefined
  const matches = topic ? await store.search(topic, { conversationId: id, offset: 0, limit: MOST_FOUND }) : []
  const notes = noteItems(fold).filter((note) => !note.isDisputed && !items.some((item) => item.id === note.id))
  const known = { items: [...notes, ...items], found: matches.map(({ ref }) => ref) }
  const write = (room: number) => answererRequest(fold, question, known, room)
  return { model: model.name, ...(await ask(conversation, model, write, setup)) }
}
