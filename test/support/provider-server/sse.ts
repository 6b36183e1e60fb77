import type { Json } from '../strict-provider/wire.js'

export const namedEvent = (data: Json): string => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`

export const dataEvent = (data: Json): string => `data: ${JSON.stringify(data)}\n\n`

/** Text as the deltas of a stream. */
export const pieces = (text: string): string[] => text.match(/.{1,64}/gsu) ?? []
