import { type Fold, foldLog } from '../../src/core/ledger/fold.js'
import type { SignalOptions, Signals } from '../../src/core/signals/signal-types.js'
import { signalsOf } from '../../src/core/signals/signals.js'
import { readConversation } from '../../src/formats/read-conversation.js'
import { render, type Script } from './histories/index.js'

export const foldOf = (script: Script): Fold =>
  foldLog(script.length === 0 ? [] : readConversation(render(script, 'anthropic')).entries)

export const signalsAfter = (script: Script, options?: Partial<SignalOptions>): Signals =>
  signalsOf(foldOf(script), { budget: 8000, ...options })
