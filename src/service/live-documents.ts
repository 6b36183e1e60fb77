import { join } from 'node:path'
import type { Fold } from '../core/ledger/fold.js'
import { renderDocument } from '../core/live/document.js'
import { type LiveState, liveStateOf } from '../core/live/live-state.js'
import { renderTrustLog } from '../core/live/trust-log.js'
import type { Flag } from '../core/signals/signal-types.js'
import type { ConversationInfo, Store } from '../store/store.js'
import { localClock } from './clock.js'
import { FILES, useDocumentFolder, writePrivately } from './document-files.js'
import { fileNameOf, sessionsFolder } from './home.js'
import { modelWindow } from './model-window.js'
import { readSettings } from './settings.js'

export interface LiveDocumentOptions {
  store: Store
  info: ConversationInfo
  fold: Fold
  /** The tokens of the context in use, and the model that it is for. */
  contextTokens?: number
  model?: string
  /** The host's, which goes ahead of the catalogue's. */
  window?: number
  /** Default: the data folder. */
  out?: string
  /** It is the conversation last active. */
  isLatest: boolean
}

type Gauged = Pick<LiveDocumentOptions, 'window' | 'model' | 'contextTokens'>

const windows = new Map<string, Promise<number | undefined>>()

async function catalogueWindow({ model, contextTokens }: Gauged): Promise<number | undefined> {
  if (model === undefined || contextTokens === undefined) return undefined
  if (!windows.has(model)) windows.set(model, modelWindow(model))
  const window = await windows.get(model)
  // A context that is larger shows that the catalogue is wrong about this model.
  return window !== undefined && contextTokens <= window ? window : undefined
}

export const windowOf = async (options: Gauged, settings: { window?: number }): Promise<number | undefined> =>
  settings.window ?? options.window ?? catalogueWindow(options)

/** Brings a conversation's documents and its threads in the registry up to date. `document` is the path of its own. */
export async function writeLiveDocuments(
  options: LiveDocumentOptions,
): Promise<{ document: string; flags: Flag[]; question?: string }> {
  const { store, info, fold, contextTokens, out, isLatest } = options
  const settings = readSettings()
  const state = liveStateOf(fold, {
    id: info.id,
    title: info.title,
    updatedAt: info.updatedAt,
    contextTokens,
    window: await windowOf(options, settings),
    budget: settings.budget,
    requiredChecks: settings.requiredChecks,
  })
  const sessions = sessionsFolder(await useDocumentFolder(out))
  const own = (name: string) => join(sessions, fileNameOf(info.id), name)
  const text = renderDocument(state, localClock)
  await Promise.all([
    writePrivately(own(FILES.document), text),
    writePrivately(own(FILES.state), `${JSON.stringify(state, null, 2)}\n`),
    writePrivately(own(FILES.trustLog), renderTrustLog(state, localClock)),
    isLatest && writePrivately(join(sessions, FILES.document), text),
    registerThreads(store, state),
  ])
  return { document: own(FILES.document), flags: state.flags, question: state.confidence.question }
}

const registerThreads = (store: Store, { id, threads, updated }: LiveState) =>
  store.registerThreads(
    id,
    threads.map(({ id, name, status, time }) => ({ id, name, status, lastTouched: time ?? updated })),
  )
