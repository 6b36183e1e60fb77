import { archivedInWords } from '../core/compaction/receipt-words.js'
import { remembered } from '../core/text/remembered.js'
import { type Call, Keeper, type KeeperRequest, type Report, type StoredHistory } from '../service/keeper/index.js'
import { Recent } from '../service/keeper/recent.js'
import type { MiddlewareOptions } from './options.js'

const MOST_POLICIES = 16
const NO_STORE = {}
const keepersOf = remembered((_store: object) => new Recent<string, Keeper>(MOST_POLICIES))

/** Apps often make their middleware anew for each request, so equal options share one keeper and its cuts. */
function keeperFor({ store, trigger, window, budget, tools, prices }: MiddlewareOptions): Keeper {
  const policy = { trigger, window, budget, tools, prices }
  const [keepers, key] = [keepersOf(store ?? NO_STORE), JSON.stringify(policy)]
  const keeper = keepers.get(key) ?? new Keeper(policy, store?.cuts)
  keepers.set(key, keeper)
  return keeper
}

/** Sends the request as the keeper has it, and once more where a compaction cures the provider's error. */
export async function sendKept<Reply>(
  options: MiddlewareOptions,
  request: KeeperRequest,
  send: (call: Call) => PromiseLike<Reply>,
): Promise<{ reply: Reply; call: Call }> {
  const { conversation, scope } = options
  let call = await keeperFor(options).prepare({ ...request, conversation, scope })
  if (call.unknownWindow) throw call.unknownWindow
  for (;;) {
    await announce(options, call)
    try {
      return { reply: await send(call), call }
    } catch (error) {
      const retry = await call.recover(error)
      if (!retry) {
        await saveKept(call)
        throw error
      }
      call = retry
    }
  }
}

async function announce({ onCompaction }: MiddlewareOptions, { compaction }: Call): Promise<void> {
  if (compaction && onCompaction) return void (await onCompaction(compaction))
  const archived = compaction?.receipt.archived
  if (archived) console.warn(`Threadkeep archived ${archivedInWords(archived)} to stay within half the window.`)
}

/** A reply that was paid for is not lost to the store's failure: the next request brings the same messages. */
export async function finishKept(options: MiddlewareOptions, call: Call, usage?: unknown): Promise<Report | undefined> {
  const report = await call.finish(usage).catch(warnOfStore)
  if (report) await options.onSavings?.(report)
  return report
}

export const saveKept = (call: Call): Promise<StoredHistory | undefined> => call.save().catch(warnOfStore)

function warnOfStore(error: unknown): undefined {
  console.warn(`Threadkeep could not store the newest messages: ${(error as Error).message}`)
}
