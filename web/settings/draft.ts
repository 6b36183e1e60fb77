import type { ServiceSettings, SettingsChange } from '../../src/service/channels/settings.js'

export const BUILT_IN = 'built-in'

/** The settings as the form holds them. */
export interface Draft {
  enabled: boolean
  threshold: string
  cooldown: string
  provider: string
  model: string
  address: string
}

export function draftOf({ auto_compaction: auto, utility_model }: ServiceSettings): Draft {
  const [, provider = BUILT_IN, model = '', address = ''] =
    /^([^/]+)\/(.*?)(?:@(https?:\/\/.*))?$/.exec(utility_model) ?? []
  const numbers = { threshold: String(auto.threshold_percent), cooldown: String(auto.cooldown_minutes) }
  return { enabled: auto.enabled, ...numbers, provider, model, address }
}

export const utilityModelOf = ({ provider, model, address }: Draft): string =>
  provider === BUILT_IN ? BUILT_IN : `${provider}/${model.trim()}${address.trim() && `@${address.trim()}`}`

export interface Difference {
  name: string
  from: string
  to: string
}

/** Only what differs is sent, so that another operator's change to the rest stands. A hidden field is not. */
export function changesTo(saved: ServiceSettings, draft: Draft): { change: SettingsChange; differences: Difference[] } {
  const { enabled, threshold_percent, cooldown_minutes } = saved.auto_compaction
  const differences: Difference[] = []
  function changed<Value>(name: string, from: Value, to: Value, words: (value: Value) => string): Value | undefined {
    if (from === to) return undefined
    differences.push({ name, from: words(from), to: words(to) })
    return to
  }
  const auto_compaction = {
    enabled: changed('Auto-Compaction', enabled, draft.enabled, (isOn) => (isOn ? 'on' : 'off')),
    ...(draft.enabled && {
      threshold_percent: changed('Threshold', threshold_percent, Number(draft.threshold), (value) => `${value}%`),
      cooldown_minutes: changed('Cooldown', cooldown_minutes, Number(draft.cooldown), (value) => `${value} min`),
    }),
  }
  const utility_model = changed('Utility model', saved.utility_model, utilityModelOf(draft), String)
  return { change: { auto_compaction, utility_model }, differences }
}
