import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { parseJson } from '../../formats/json.js'
import { PRIVATE_FILE, privateFolder } from '../home.js'
import { compactionFolder, type NowFile, nowFile } from './files.js'
import { compactionAskedIn, isPlainYes, type NowRequest } from './prose.js'

interface Letters {
  /** For the host to act on when no turn is running. */
  request: NowRequest
  /** What the user was asked to agree to. A bare yes will not do where the agent has asked something too. */
  offer: { request: NowRequest; takesBareYes: boolean }
  capsule: string
}

/** A request that no host took for so long would come as a surprise. A capsule is good until the next turn. */
const LIFE_MS = { request: 6 * 3_600_000, offer: 6 * 3_600_000, capsule: Number.POSITIVE_INFINITY }

const ownCopy = (id: string, kind: NowFile, home?: string) => `${nowFile(id, kind, home)}.${process.pid}`

/** Leaves a letter for another process, in place of any earlier one of its kind. */
export function post<Kind extends keyof Letters>(id: string, kind: Kind, body: Letters[Kind], home?: string): void {
  privateFolder(compactionFolder(home))
  const draft = ownCopy(id, kind, home)
  writeFileSync(draft, JSON.stringify({ time: Date.now(), body }), { mode: PRIVATE_FILE })
  renameSync(draft, nowFile(id, kind, home))
}

/** Renaming comes first, so that of two hooks that run at once only one gets the letter. */
function take<Kind extends keyof Letters>(id: string, kind: Kind, home?: string): Letters[Kind] | undefined {
  const taken = ownCopy(id, kind, home)
  try {
    renameSync(nowFile(id, kind, home), taken)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined
    throw error
  }
  const letter = parseJson(readFileSync(taken, 'utf8')) as { time: number; body: Letters[Kind] } | undefined
  rmSync(taken)
  return letter && Date.now() - letter.time <= LIFE_MS[kind] ? letter.body : undefined
}

/** The request that waits for this conversation's host, once. */
export const takeRequest = (id: string, home?: string): NowRequest | undefined => take(id, 'request', home)

/** The resume capsule of the last /compact-now, once. */
export const takeCapsule = (id: string, home?: string): string | undefined => take(id, 'capsule', home)

/**
 * To be called on each message of the user's. Returns a request where the message is that and nothing else.
 * Where it also says something to the agent, the request waits for the turn's end.
 */
export function hearPrompt(id: string, message: string, home?: string): NowRequest | undefined {
  // An offer is open for one message only.
  const offer = take(id, 'offer', home)
  if (offer?.takesBareYes && isPlainYes(message)) return offer.request
  const asked = compactionAskedIn(message)
  const confirms = asked?.request.yes || isPlainYes(message.split(/[\s,]/, 1)[0] ?? '')
  if (asked?.isAll) return confirms && offer ? answering(offer.request, asked.request) : asked.request
  if (asked) post(id, 'request', asked.request, home)
  return undefined
}

/** A confirmation need not repeat the flags or the next action. */
const answering = (offered: NowRequest, answer: NowRequest): NowRequest => ({
  ...offered,
  ...answer,
  ...(answer.nextAction !== undefined && { byAgent: false }),
})
