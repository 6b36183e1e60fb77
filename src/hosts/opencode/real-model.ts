import { OWN_PROVIDER } from '../../formats/transcripts/opencode-marks.js'
import type { ModelRef, Providers } from './opencode-api.js'

/**
 * The model that a message is to go to, with its window. OpenCode makes Threadkeep's the default where the user's
 * settings name no model and no provider. This picks the one that it would have picked otherwise.
 */
export function realModel(asked: ModelRef, { providers, default: defaults }: Providers, configured: readonly string[]) {
  const isChosen = (id: string) => id !== OWN_PROVIDER && (configured.length === 0 || configured.includes(id))
  const other = asked.providerID === OWN_PROVIDER ? providers.find(({ id }) => isChosen(id))?.id : undefined
  const model = other ? { providerID: other, modelID: defaults[other] ?? '' } : asked
  const window = providers.find(({ id }) => id === model.providerID)?.models[model.modelID]?.limit.context
  return { model, window: window || undefined }
}
