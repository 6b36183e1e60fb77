import type { Seat } from '../extension/companion.js'
import { lentModel } from './lent-model.js'
import type { Context, Pi } from './pi-api.js'

/** pi's context objects read the session afresh on each use, so the first one serves to the session's end. */
export function piSeat(pi: Pi, context: Context): Seat {
  const { sessionManager: sessions, ui } = context
  const seat: Seat = {
    // A session that is not saved has no file, and so is left to pi.
    ref: { host: 'pi', sessionId: sessions.getSessionId(), transcript: sessions.getSessionFile() ?? '' },
    state() {
      const usage = context.getContextUsage()
      return { contextTokens: usage?.tokens ?? undefined, window: usage?.contextWindow, isMidTurn: !context.isIdle() }
    },
    show(notices) {
      // As one text, since each notice takes the place of the one before.
      const text = notices.join('\n')
      if (context.hasUI) ui.notify(text, 'info')
      else process.stderr.write(`${text}\n`)
    },
    model: () => lentModel(pi, context),
    compact: () =>
      new Promise((done) => {
        const onError = ({ message }: Error) => done(seat.show([`Threadkeep: pi did not compact. ${message}`]))
        context.compact({ onComplete: () => done(), onError })
      }),
  }
  return seat
}
