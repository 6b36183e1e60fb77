import { useState } from 'preact/hooks'
import { Cell } from './cell.js'

export interface Notice {
  text: string
  isError?: boolean
  undo?: () => Promise<unknown>
}

const SHOWN_MS = 7000

export const notice = new Cell<Notice | undefined>(undefined)

/** An error stays until it is dismissed or replaced. */
export function notify(shown: Notice): void {
  notice.set(shown)
  if (!shown.isError) setTimeout(() => notice.value === shown && notice.set(undefined), SHOWN_MS)
}

/** Runs what the person asked for, once at a time, and tells them how it went. Resolves to whether it succeeded. */
export function useAction(): [run: (action: () => Promise<Notice | string>) => Promise<boolean>, isBusy: boolean] {
  const [isBusy, setBusy] = useState(false)
  async function run(action: () => Promise<Notice | string>) {
    if (isBusy) return false
    setBusy(true)
    try {
      const result = await action()
      notify(typeof result === 'string' ? { text: result } : result)
      return true
    } catch (error) {
      notify({ text: (error as Error).message, isError: true })
      return false
    } finally {
      setBusy(false)
    }
  }
  return [run, isBusy]
}
