import { z } from 'zod'
import { CHANNEL_PREFIX } from '../../store/conversations.js'

export const tenantName = z
  .string()
  .regex(
    /^[a-z0-9][a-z0-9_.-]{0,47}$/,
    'must be 1 to 48 of a-z, 0-9, "_", "." and "-", and start with a letter or digit',
  )

/** A URL cannot hold "." or ".." as a part of its path. */
const plainName = z
  .string()
  .min(1)
  .max(200)
  .refine((text) => !/[\p{Cc}\p{Cs}]|^\.\.?$/u.test(text), 'must have no control characters, and not be "." or ".."')

export const channelName = plainName

/** Ids that start so are the service's own. */
export const RESERVED = 'tk_'
export const messageId = plainName
export const newMessageId = messageId.refine((id) => !id.startsWith(RESERVED), `must not start with "${RESERVED}"`)

export interface ChannelName {
  tenant: string
  name: string
}

/** A tenant's name has no slash, so no channel's id can start as another tenant's do. */
export const prefixOf = (tenant: string): string => `${CHANNEL_PREFIX}${tenant}/`

export const conversationIdOf = ({ tenant, name }: ChannelName): string => prefixOf(tenant) + name
