import type { ComponentChildren } from 'preact'
import type { Resource } from '../lib/use-resource.js'
import { Icon } from './icon.js'

export const Empty = ({ title, children }: { title: string; children?: ComponentChildren }) => (
  <div class="empty">
    <strong>{title}</strong>
    {children && <p>{children}</p>}
  </div>
)

/** Shows a resource once it is there, and until then that it is coming, or why it is not. */
export function Loaded<Data>({ from, children }: { from: Resource<Data>; children(data: Data): ComponentChildren }) {
  const { data, error, reload } = from
  return (
    <>
      {error && (
        <div class="callout bad" role="alert">
          <Icon name="alert" />
          <span>{error.message}</span>
          <button type="button" class="link" onClick={reload}>
            Try again
          </button>
        </div>
      )}
      {data !== undefined ? children(data) : !error && <p class="loading">Loading…</p>}
    </>
  )
}
