import { createContext } from 'preact'
import { useContext } from 'preact/hooks'
import type { ConversationView } from '../../src/service/overview/conversation-view.js'
import type { ConversationApi } from '../lib/api.js'
import { type Notice, useAction } from '../lib/notices.js'

/** An entry by its reference, or a summary by its number. */
export type Place = { ref: number } | { summary: number }

/** The conversation on the screen. */
export interface Scope {
  view: ConversationView
  api: ConversationApi
  reload(): void
  jump(to: Place): void
}

export const ScopeContext = createContext<Scope | undefined>(undefined)

export const useScope = () => useContext(ScopeContext) as Scope

/** Like `useAction`, and shows the change without waiting for its event. */
export function useChange() {
  const { api, reload } = useScope()
  const [run, isBusy] = useAction()
  const change = (action: (api: ConversationApi) => Promise<Notice | string>) => run(() => action(api).finally(reload))
  return [change, isBusy] as const
}
