import { z } from '@hono/zod-openapi'
import { redact } from '../../core/secrets/redact.js'
import { API_FORMATS, FORMAT_NAMES, type FormatName } from '../../formats/format-name.js'
import { idOfNode, idOfRecord, idOfSummary } from '../../service/channels/message-ids.js'
import type { Summary } from '../../service/channels/messages.js'
import type { Listed } from '../../store/channels.js'
import type { TreeNode } from '../../store/tree.js'

export const apiFormat = z.enum(API_FORMATS)
export const providerMessage = z.record(z.string(), z.unknown()).describe("In the provider's own format.")
const time = z.iso.datetime()

export const channelOptions = z
  .strictObject({
    model: z
      .string()
      .max(200)
      .regex(/^[!-~]+$/)
      .describe('The chat model. It sets the window, unless that is given.'),
    window: z.int().min(1000).max(100_000_000).describe("The model's context window, in tokens."),
    auto_compaction: z.boolean().describe('False opts the channel out.'),
  })
  .partial()
  .openapi('ChannelOptions')

export const optionsOf = ({ auto_compaction, ...rest }: z.infer<typeof channelOptions>) => ({
  ...rest,
  autoCompaction: auto_compaction,
})

export const channelShape = z
  .object({
    id: z.string(),
    tenant: z.string(),
    format: z.enum(FORMAT_NAMES),
    model: z.string().nullable(),
    window: z.int(),
    tokens: z.int().describe('An estimate of the context: the last summary and the messages since.'),
    fill: z.number().describe('`tokens` over `window`.'),
    message_count: z.int().describe('On the live path, without summaries.'),
    auto_compaction: z.boolean(),
    failures: z.int().describe('Automatic compactions that failed in a row.'),
    retry_at: time.nullable(),
    created_at: time,
    updated_at: time,
  })
  .openapi('Channel')

export function channelJson({ channel, format, length, createdAt, updatedAt }: Listed): z.infer<typeof channelShape> {
  const { name, tenant, model, window, tokens, fill, autoCompaction, failures, retryAt } =
    channel as Required<Listed>['channel']
  return {
    id: name,
    tenant,
    format: format as FormatName,
    model: model ?? null,
    window,
    tokens,
    fill,
    message_count: length,
    auto_compaction: autoCompaction,
    failures,
    retry_at: retryAt ?? null,
    created_at: createdAt,
    updated_at: updatedAt,
  }
}

export const conversationShape = z
  .object({
    id: z.string(),
    format: z.enum(FORMAT_NAMES),
    title: z.string().nullable(),
    folder: z.string().nullable(),
    created_at: time,
    updated_at: time,
    channel: channelShape.optional(),
  })
  .openapi('Conversation')

export const conversationJson = (listed: Listed): z.infer<typeof conversationShape> => ({
  id: listed.id,
  format: listed.format as FormatName,
  title: listed.title === undefined ? null : redact(listed.title),
  folder: listed.folder ?? null,
  created_at: listed.createdAt,
  updated_at: listed.updatedAt,
  channel: listed.channel && channelJson(listed),
})

export const receiptShape = z
  .object({
    budget: z.int(),
    tokensBefore: z.int(),
    tokensAfter: z.int(),
    reduction: z.number(),
    messagesBefore: z.int(),
    messagesAfter: z.int(),
    kinds: z.record(z.string(), z.object({ kept: z.int(), shed: z.int() })),
    checks: z.array(z.object({ name: z.string(), passed: z.boolean(), problems: z.array(z.string()) })),
    archived: z
      .object({ rules: z.int(), requests: z.int(), systemMessages: z.int(), refs: z.array(z.int()) })
      .optional(),
    refusal: z.object({ reason: z.string(), budgetNeeded: z.int().optional() }).optional(),
  })
  .openapi('Receipt')

const place = { id: z.string(), parent_id: z.string().nullable(), created_at: time }

export const summaryShape = z
  .object({
    ...place,
    kind: z.literal('summary'),
    state: z.enum(['in-use', 'superseded', 'undone', 'off-path', 'forgotten']),
    message: providerMessage.optional(),
    metadata: z.object({
      summarized_count: z.int(),
      utility_model: z.string().describe('The observer\'s model, or "built-in".'),
      trigger: z.enum(['auto', 'manual']),
    }),
    receipt: receiptShape,
  })
  .openapi('Summary')

export const summaryJson = (summary: Summary): z.infer<typeof summaryShape> => ({
  id: idOfSummary(summary.number),
  parent_id: idOfRecord(summary.record),
  created_at: summary.time,
  kind: 'summary',
  state: summary.state,
  message: summary.message as Record<string, unknown> | undefined,
  metadata: {
    summarized_count: summary.summarizedCount,
    utility_model: summary.utilityModel,
    trigger: summary.trigger,
  },
  receipt: summary.receipt,
})

export const messageShape = z
  .object({
    ...place,
    kind: z.literal('message'),
    live: z.boolean().describe('Whether it is on the live path.'),
    refs: z.array(z.int()).describe('Its references along its own path, as briefings and the ledger give them.'),
    message: providerMessage.optional(),
    entries: z
      .array(z.record(z.string(), z.unknown()))
      .optional()
      .describe("In place of `message`, for an agent's transcript."),
  })
  .openapi('Message')

export function messageJson(node: TreeNode): z.infer<typeof messageShape> {
  const { entries, message } = node.record
  return {
    id: idOfNode(node),
    parent_id: node.parent ? idOfRecord(node.parent) : null,
    created_at: node.createdAt,
    kind: 'message',
    live: node.isLive,
    refs: entries.flatMap(({ ref }) => ref ?? []),
    ...(message === undefined ? { entries } : { message: message as Record<string, unknown> }),
  }
}
