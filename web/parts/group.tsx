import type { ComponentChildren } from 'preact'
import { useState } from 'preact/hooks'
import { figure } from '../lib/format.js'

interface GroupProps<Member> {
  title: string
  members: readonly Member[]
  /** How many show until the rest is asked for. */
  most?: number
  children(member: Member): ComponentChildren
}

const MORE = 100

export function Group<Member>({ title, members, most = 6, children }: GroupProps<Member>) {
  const [shown, setShown] = useState(most)
  if (members.length === 0) return null
  return (
    <section class="group" aria-label={title}>
      <h3>
        {title}
        <span class="count">{figure(members.length)}</span>
      </h3>
      {shown > 0 && <ul>{members.slice(0, shown).map(children)}</ul>}
      {members.length > shown && (
        <p>
          <button type="button" class="link" onClick={() => setShown(shown + MORE)}>
            Show {figure(Math.min(MORE, members.length - shown))}
            {shown > 0 && ' more'}
          </button>
        </p>
      )}
    </section>
  )
}
