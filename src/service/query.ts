import { InputError } from '../core/input-error.js'
import { answerFromLedger, type LedgerAnswer } from '../core/live/question.js'
import type { Store } from '../store/store.js'
import type { AnswerOptions, ModelAnswer } from './observer/answer.js'
import { type SearchHit, search } from './recall-search.js'
import { loadFold } from './steer.js'

export interface Answer extends LedgerAnswer {
  /** Where the originals speak of the topic, best first. The ledger does not catch all that was decided. */
  passages: SearchHit[]
  /** Where a model was asked: its answer in its own words. */
  answer?: ModelAnswer
}

const LONGEST_QUESTION = 2000
const PASSAGE_TOKENS = 3000
const MOST_PASSAGES = 4

/** With `withModel`, the model that it names or else the user's is asked too. */
export async function query(store: Store, id: string, question: string, withModel?: AnswerOptions): Promise<Answer> {
  if (typeof question !== 'string' || !/\S/.test(question) || question.length > LONGEST_QUESTION)
    throw new InputError(`Ask a question of up to ${LONGEST_QUESTION} characters, such as "what threads are active".`)
  const { fold } = await loadFold(store, id)
  const answer = answerFromLedger(fold, question)
  const { hits } = answer.topic ? await search(store, id, answer.topic, { maxTokens: PASSAGE_TOKENS }) : { hits: [] }
  const unseen = hits.filter(({ ref }) => !answer.items.some(({ refs }) => refs.includes(ref)))
  const said = unseen.filter(({ kind }) => kind === 'human' || kind === 'agent')
  const passages = (said.length + answer.items.length > 0 ? said : unseen).slice(0, MOST_PASSAGES)
  const written =
    withModel &&
    (await (await import('./observer/answer.js')).answerWithModel({ store, id, fold }, question, answer, withModel))
  return { ...answer, passages, ...(written && { answer: written }) }
}
