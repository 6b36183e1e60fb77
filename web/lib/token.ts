import { Cell } from './cell.js'

const KEY = 'threadkeep.token'

export const token = new Cell(localStorage.getItem(KEY))
export const wasRefused = new Cell(false)

export function signIn(given: string): void {
  // A header could not carry anything else.
  if (!/^[\x21-\x7e]+$/.test(given)) {
    signOut({ isRefused: true })
    return
  }
  localStorage.setItem(KEY, given)
  wasRefused.set(false)
  token.set(given)
}

export function signOut({ isRefused = false } = {}): void {
  localStorage.removeItem(KEY)
  wasRefused.set(isRefused)
  token.set(null)
}

export const tokenInLink = (link: string): string | undefined =>
  new URLSearchParams(link.split('#')[1]).get('token') ?? undefined

/** The link that `serve` prints has the token in its fragment, which no request carries. It leaves the address at once. */
export function takeTokenFromAddress(): void {
  const given = tokenInLink(location.href)
  if (given === undefined) return
  history.replaceState(null, '', '#/')
  signIn(given)
}

addEventListener('storage', ({ key, newValue }) => key === KEY && token.set(newValue))
