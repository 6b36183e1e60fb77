import { COST_ROOTS, GROUP_RUNS } from './text-tokens-fitted.js'
import { COST_PER_TOKEN, createCostModel } from './text-tokens-model.js'
import { decodeCosts, decodeTraits } from './text-tokens-tables.js'

const { costOf } = createCostModel(decodeTraits(GROUP_RUNS), decodeCosts(COST_ROOTS))
/** No token is longer, whatever the costs say of a long run. */
const LONGEST_TOKEN = 128

/** Estimates the o200k tokens of `text`, erring a little high. Never falls as the text grows at its end. */
export function textTokens(text: string): number {
  return Math.ceil(Math.max(costOf(text) / COST_PER_TOKEN, text.length / LONGEST_TOKEN))
}
