import type { Logger } from 'pino'
import { Counter, Gauge, type Registry } from 'prom-client'
import { archivedInWords } from '../../core/compaction/receipt-words.js'
import { InputError } from '../../core/input-error.js'
import { redact } from '../../core/secrets/redact.js'
import type { Call } from '../../service/keeper/index.js'
import { headerValue } from './headers.js'

const MOST_WARNED = 100

/** Tells the log, the metrics and the client what the proxy did. It is never given a header, a URL or a message. */
export class Journal {
  readonly #warned = new Set<string>()
  readonly #compactions: Counter<'status' | 'reason'>
  readonly #tokensSaved: Counter
  readonly #dollarsSaved: Gauge

  constructor(
    private readonly log: Logger,
    metrics: Registry,
  ) {
    const named = (name: string, help: string) => ({ name: `threadkeep_proxy_${name}`, help, registers: [metrics] })
    const labelNames = ['status', 'reason'] as const
    this.#compactions = new Counter({ ...named('compactions_total', 'Compactions, made or refused'), labelNames })
    this.#tokensSaved = new Counter(named('saved_tokens_total', 'Input tokens that were not sent'))
    this.#dollarsSaved = new Gauge(named('saved_dollars', 'Money saved after cache effects, which can be negative'))
  }

  /** A request that Threadkeep cannot keep still goes to the provider, which has the last word on it. */
  readonly passedOver = (error: unknown): undefined => {
    const level = error instanceof InputError ? 'warn' : 'error'
    this.log[level]({ cause: redact(String(error)) }, 'The proxy passed a request on without compacting it')
  }

  /** Returns the headers for the reply. */
  prepared({ compaction, unknownWindow, tokensSaved }: Call, model: string, isCut: boolean): Record<string, string> {
    const warnings = unknownWindow ? [this.#unknownWindow(model)] : []
    if (compaction) {
      const { status, reason, tokensBefore, tokensAfter, receipt } = compaction
      const facts = { model, reason, tokensBefore, tokensAfter }
      if (receipt.archived) warnings.push(`To make room, these were archived: ${archivedInWords(receipt.archived)}.`)
      if (receipt.refusal) warnings.push(`The history could not be compacted (${receipt.refusal.reason}).`)
      this.#compactions.inc({ status, reason })
      if (warnings.length > 0) this.log.warn({ ...facts, status }, warnings.join(' '))
      else this.log.info(facts, 'Compacted a conversation')
    }
    return {
      'x-threadkeep-status': compaction?.status ?? (isCut ? 'applied' : 'unchanged'),
      'x-threadkeep-saved-tokens': String(tokensSaved),
      ...(warnings.length > 0 && { 'x-threadkeep-warning': headerValue(warnings.join(' ')) }),
    }
  }

  finisher(finish: Call['finish'], model: string): (usage: unknown) => Promise<void> {
    return async (usage) => {
      const { conversationId: conversation, saved, total } = await finish(usage)
      this.#tokensSaved.inc(Math.max(0, saved.tokens))
      this.#dollarsSaved.inc(saved.dollars ?? 0)
      if (saved.tokens > 0) this.log.info({ conversation, model, saved, total }, 'Savings')
    }
  }

  failed(error: unknown): void {
    this.log.error({ cause: redact(String(error)) }, 'A request through the proxy failed')
  }

  #unknownWindow(model: string): string {
    const warning = `The window of "${model}" is not known, so it is compacted only when the provider refuses a request as too long. Start the proxy with --window ${model}=TOKENS.`
    if (!this.#warned.has(model) && this.#warned.size < MOST_WARNED) {
      this.#warned.add(model)
      this.log.warn(warning)
    }
    return warning
  }
}
