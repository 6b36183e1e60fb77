import { useEffect } from 'preact/hooks'
import type { ServiceSettings } from '../../src/service/channels/settings.js'
import type { ConversationRow } from '../../src/service/overview/rows.js'
import { readSettings } from './api.js'
import { Cell, useCell } from './cell.js'
import { useChanges } from './events.js'
import { type Resource, useResource } from './use-resource.js'

export const settings = new Cell<ServiceSettings | undefined>(undefined)

/** Keeps `settings` current. */
export function useCurrentSettings(): Resource<ServiceSettings> {
  const resource = useResource('settings', readSettings)
  useChanges(({ type }) => (type === 'settings' || type === 'reset') && resource.reload())
  useEffect(() => settings.set(resource.data), [resource.data])
  return resource
}

/** The share of its window at which the scanner compacts a conversation, if it does. */
export function useThreshold(): (row: ConversationRow) => number | undefined {
  const current = useCell(settings)
  return ({ channel }) =>
    channel?.autoCompaction && current?.auto_compaction_enabled ? current.auto_compaction_threshold : undefined
}
