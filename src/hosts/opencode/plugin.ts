import { isOwnReply, OWN_PROVIDER } from '../../formats/transcripts/opencode-marks.js'
import type { Runtime } from '../extension/runtime.js'
import { spawnWorker } from '../hook/spawn-worker.js'
import { configure, type UserChoices } from './configure.js'
import { type Client, type Hooks, type ModelRef, type Providers, STRICT } from './opencode-api.js'
import { type Asked, OwnModel } from './own-model.js'
import { realModel } from './real-model.js'
import { Session } from './session.js'
import { Sessions } from './sessions.js'
import { SideSessions } from './side-sessions.js'
import { summarise } from './summarise.js'
import { toolHooks } from './tools.js'

/** As OpenCode itself estimates. */
const CHARACTERS_PER_TOKEN = 4

export default function threadkeep({ client }: { client: Client }, runtime: Runtime): Hooks {
  const worker = spawnWorker(runtime.node, runtime.worker)
  const ownModel = new OwnModel()
  const side = new SideSessions(client)
  const sessions = new Sessions(client, (id) => new Session(id, client, side, worker.ask))
  let choices: UserChoices = { providers: [] }
  let providers: Providers | undefined

  async function enter(sessionId: string, asked: ModelRef) {
    // An error here would fail the user's message.
    providers ??= (await client.config.providers(STRICT).catch(() => undefined))?.data
    const { model, window } = providers
      ? realModel(asked, providers, choices.providers)
      : { model: asked, window: undefined }
    const session = await sessions.open(sessionId)
    session?.use({ providerID: model.providerID, modelID: model.modelID }, window)
    return { session, model }
  }

  return {
    ...toolHooks(sessions),

    async config(config) {
      choices = configure(config, ownModel)
    },

    async 'chat.message'({ sessionID }, { message, parts }) {
      const { session, model } = await enter(sessionID, message.model)
      message.model = model
      await session?.hear(message, parts)
    },

    async 'chat.headers'({ sessionID, agent, model: { providerID }, message }, { headers }) {
      if (providerID !== OWN_PROVIDER) return
      async function answer(asked: Asked) {
        // A side session that overflows must not open another.
        if (side.requestOf(sessionID)) throw new Error('The request is too long for the model.')
        const { session, model } = await enter(sessionID, message.model)
        session?.setBusy(true)
        if (session && agent !== 'compaction') return { text: await session.answer() }
        const natively = async (request: Asked) =>
          (await side.complete(sessionID, choices.summaryModel ?? model, request)).text
        const text = await summarise(session, asked, natively)
        return { text, tokens: Math.ceil(text.length / CHARACTERS_PER_TOKEN) }
      }
      Object.assign(headers, ownModel.expect(answer))
    },

    async 'chat.params'({ sessionID }, params) {
      const { maxOutputTokens } = side.requestOf(sessionID) ?? {}
      if (maxOutputTokens) params.maxOutputTokens &&= Math.min(params.maxOutputTokens, maxOutputTokens)
    },

    async 'experimental.chat.system.transform'({ sessionID }, { system }) {
      const request = side.requestOf(sessionID)
      if (request) system.splice(0, system.length, request.system)
    },

    async 'experimental.chat.messages.transform'(_, { messages }) {
      for (let at = messages.length - 1; at >= 0; at--) if (isOwnReply(messages[at]?.info ?? {})) messages.splice(at, 1)
    },

    async 'experimental.text.complete'({ sessionID }, { text }) {
      const session = await sessions.find(sessionID)
      if (session) session.lastReply = text
    },

    async event({ event: { type, properties } }) {
      const { sessionID = '', status, part } = properties
      if (type === 'session.deleted') return sessions.close(sessionID)
      const session = await sessions.find(sessionID)
      if (!session) return
      if (part?.type === 'step-finish') session.companion.roundEnded()
      if (type === 'session.status') session.setBusy(status?.type !== 'idle')
    },

    async dispose() {
      await sessions.closeAll()
      await worker.close()
    },
  }
}
