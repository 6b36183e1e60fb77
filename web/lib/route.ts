import { useEffect } from 'preact/hooks'
import { Cell } from './cell.js'
import { takeTokenFromAddress } from './token.js'

export type Page = '' | 'conversation' | 'search' | 'settings'
export type Query = Record<string, string | number | undefined>

export const queryString = (query: Query): string => {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '')
  return given.length === 0 ? '' : `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`
}

export const linkTo = (page: Page, query: Query = {}): string => `#/${page}${queryString(query)}`

function current(): { page: string; query: Record<string, string | undefined> } {
  takeTokenFromAddress()
  const [page = '', query] = location.hash.replace(/^#\/?/, '').split(/\?(.*)/)
  return { page, query: Object.fromEntries(new URLSearchParams(query)) }
}

export const route = new Cell(current())
addEventListener('hashchange', () => route.set(current()))

/** Changes the address without a step in the history, so that a reload or a copied link shows the same. */
export function amendQuery(changes: Query): void {
  history.replaceState(null, '', linkTo(route.value.page as Page, { ...route.value.query, ...changes }))
  route.set(current())
}

export function useTitle(title: string | undefined): void {
  useEffect(() => {
    document.title = title ? `${title} · Threadkeep` : 'Threadkeep'
  }, [title])
}

export function goTo(page: Page): void {
  history.pushState(null, '', linkTo(page))
  route.set(current())
}
