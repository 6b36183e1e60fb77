import type { Config, ModelRef } from './opencode-api.js'
import { OWN_MODEL, type OwnModel } from './own-model.js'
import { SIDE_AGENT } from './side-sessions.js'

/** What the user's settings said before Threadkeep's were laid over them. */
export interface UserChoices {
  summaryModel?: ModelRef
  providers: string[]
}

/** Changes the settings in memory. No file is touched. */
export function configure(config: Config, { provider }: OwnModel): UserChoices {
  const { providerID, modelID } = OWN_MODEL
  const [summaryProvider, ...summaryName] = config.agent?.compaction?.model?.split('/') ?? []
  const providers = Object.keys(config.provider ?? {})

  config.provider = { ...config.provider, [providerID]: provider }
  config.enabled_providers &&= [...config.enabled_providers, providerID]
  // Without its model, every compaction would fail.
  config.disabled_providers &&= config.disabled_providers.filter((id) => id !== providerID)
  config.agent = {
    ...config.agent,
    compaction: { ...config.agent?.compaction, model: `${providerID}/${modelID}` },
    [SIDE_AGENT]: { mode: 'primary', hidden: true, permission: { '*': 'deny' } },
  }
  // A briefing covers the newest turns too, and their reasoning would be bound to a history that is gone.
  config.compaction = { tail_turns: 0, ...config.compaction }
  config.command = {
    'compact-now': {
      description: 'Check the work in flight, save where things stand, and compact: [--yes] [--force] [next action]',
      template: '/compact-now $ARGUMENTS',
    },
    ...config.command,
  }
  const summaryModel = summaryProvider ? { providerID: summaryProvider, modelID: summaryName.join('/') } : undefined
  return { summaryModel, providers }
}
