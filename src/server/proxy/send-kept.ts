import type { IncomingMessage } from 'node:http'
import { InputError } from '../../core/input-error.js'
import { MESSAGES_FIELD } from '../../formats/dialects/request-body.js'
import { isFields, parseJson } from '../../formats/json.js'
import type { Call, Keeper, KeeperRequest } from '../../service/keeper/index.js'
import type { Journal } from './journal.js'
import { conversationOf, type ModelRoute } from './model-route.js'
import { type OpenedReply, openReply } from './open-reply.js'
import { bodyText, readBody } from './read-body.js'
import { replaceList } from './replace-list.js'
import type { Outgoing, UpstreamClient } from './upstream-client.js'

const LONGEST_MODEL_NAME = 200

export interface Keeping {
  keeper: Keeper
  client: UpstreamClient
  journal: Journal
}

/** It holds nothing of the request, since it lives as long as the reply streams. */
export interface Sent extends OpenedReply {
  /** What the proxy did, for the client. */
  headers: Record<string, string>
  finish?: (usage: unknown) => Promise<void>
}

/** Sends a model request with its history kept within the window, and once more if the provider finds it too long. */
export async function sendKept(
  { keeper, client, journal }: Keeping,
  request: IncomingMessage,
  { format, mayCut, scope }: ModelRoute & { scope: string },
  outgoing: Outgoing,
): Promise<Sent> {
  const bytes = await readBody(request)
  // A compressed reply could not be read as it passes.
  const headers = { ...outgoing.headers, 'accept-encoding': 'identity' }
  const sendAsItCame = async () => openReply(await client.send({ ...outgoing, headers }, bytes))

  const read = await readHistory(bytes, request, { format, scope }).catch(journal.passedOver)
  if (!read) return { ...(await sendAsItCame()), headers: { 'x-threadkeep-status': 'passed' } }
  const { text, history } = read

  async function send(messages: readonly unknown[]): Promise<OpenedReply> {
    if (messages === history.messages) return sendAsItCame()
    const body = Buffer.from(replaceList(text, MESSAGES_FIELD[format], history.messages, messages))
    return openReply(await client.send({ ...outgoing, headers: { ...headers, 'content-encoding': undefined } }, body))
  }

  async function sendCall(call: Call): Promise<Sent> {
    const model = String(history.body?.model).slice(0, LONGEST_MODEL_NAME)
    const told = journal.prepared(call, model, call.messages !== history.messages)
    const opened = await send(call.messages)
    const { reply, reader } = opened
    if (typeof reader.opening !== 'object')
      return { ...opened, headers: told, finish: journal.finisher(call.finish, model) }
    const error = { status: reply.statusCode, body: reader.opening.error }
    const retry = await call.recover(error).catch(journal.passedOver)
    if (!retry) return { ...opened, headers: told }
    reply.body.destroy()
    return sendCall(retry)
  }

  if (!mayCut) {
    const messages = await keeper.preview(history).catch(journal.passedOver)
    return { ...(await send(messages ?? history.messages)), headers: {} }
  }
  const call = await keeper.prepare(history).catch(journal.passedOver)
  return call ? sendCall(call) : { ...(await sendAsItCame()), headers: { 'x-threadkeep-status': 'passed' } }
}

/** Undefined where the request does not hold the whole history. */
async function readHistory(
  bytes: Buffer,
  { headers }: IncomingMessage,
  known: Pick<KeeperRequest, 'format' | 'scope'>,
) {
  const text = await bodyText(bytes, headers['content-encoding'])
  const body = parseJson(text)
  if (!isFields(body)) throw new InputError('The body is not a JSON object.')
  const messages = body[MESSAGES_FIELD[known.format]]
  const isHeldByProvider = known.format === 'openai-responses' && (body.previous_response_id || body.conversation)
  if (!Array.isArray(messages) || isHeldByProvider) return undefined
  const history: KeeperRequest = { ...known, messages, body, conversation: conversationOf(headers) }
  return { text, history }
}
