import { z } from 'zod'
import { defined } from '../../formats/json.js'
import { MODEL_NAME_FORMS, parseModelName } from '../../observer/model-name.js'
import { BUILT_IN } from '../../store/compactions.js'
import type { Store } from '../../store/store.js'

const enabled = z.boolean().describe('The switch for all automatic compaction.')
const cooldown = z.int().min(5).max(360).describe("The least time between two of a channel's summaries.")

/** As they are stored. */
const single = z.strictObject({
  auto_compaction_enabled: enabled,
  auto_compaction_threshold: z
    .number()
    .min(0.1)
    .max(0.95)
    .describe("The share of a channel's window at which it is due."),
  auto_compaction_cooldown_minutes: cooldown,
  utility_model: z
    .string()
    .max(300)
    .refine((name) => name === BUILT_IN || parseModelName(name), `must be "${BUILT_IN}", ${MODEL_NAME_FORMS}`)
    .describe(`The observer's model, or "${BUILT_IN}" for none.`),
})

const together = z.strictObject({ enabled, threshold_percent: z.number().min(10).max(95), cooldown_minutes: cooldown })

export const serviceSettings = single.extend({ auto_compaction: together })
/** What is left out stays as it is. */
export const settingsChange = single.extend({ auto_compaction: together.partial() }).partial()

export type ServiceSettings = z.infer<typeof serviceSettings>
export type SettingsChange = z.infer<typeof settingsChange>

const DEFAULTS: z.infer<typeof single> = {
  auto_compaction_enabled: false,
  auto_compaction_threshold: 0.7,
  auto_compaction_cooldown_minutes: 30,
  utility_model: BUILT_IN,
}

/** In binary, 0.57 times 100 is not 57. */
const rounded = (value: number) => Number(value.toPrecision(12))

/** Always read afresh. `auto_compaction` is a view of the three single settings, and is not stored. */
export async function readServiceSettings(store: Store): Promise<ServiceSettings> {
  const stored = { ...DEFAULTS, ...(await store.sharedSettings()) }
  const auto_compaction = {
    enabled: stored.auto_compaction_enabled,
    threshold_percent: rounded(stored.auto_compaction_threshold * 100),
    cooldown_minutes: stored.auto_compaction_cooldown_minutes,
  }
  return { ...stored, auto_compaction }
}

export async function changeServiceSettings(store: Store, change: SettingsChange): Promise<ServiceSettings> {
  const { auto_compaction: { enabled, threshold_percent: percent, cooldown_minutes } = {}, ...singles } = change
  const grouped = {
    auto_compaction_enabled: enabled,
    auto_compaction_threshold: percent && rounded(percent / 100),
    auto_compaction_cooldown_minutes: cooldown_minutes,
  }
  await store.writeSharedSettings({ ...defined(grouped), ...defined(singles) })
  return readServiceSettings(store)
}
