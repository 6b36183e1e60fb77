import { useRef, useState } from 'preact/hooks'
import type { ConversationRow } from '../../src/service/overview/rows.js'
import { linkTo } from '../lib/route.js'
import { useThreshold } from '../lib/settings.js'
import { Facts } from '../parts/facts.js'
import { Gauge } from '../parts/gauge.js'
import { Ago } from '../parts/time.js'

/** The rows that are shown keep their places, with what is new about them, and others follow where there is room. */
function inPlace(shown: readonly ConversationRow[], rows: readonly ConversationRow[], most: number): ConversationRow[] {
  return [...new Map([...shown, ...rows].map((row) => [row.id, row])).values()].slice(0, most)
}

/** While the pointer or the keyboard is on the list, no row moves from under it. */
export function Rows({ rows, most }: { rows: readonly ConversationRow[]; most: number }) {
  const thresholdOf = useThreshold()
  const [isPointedAt, setPointedAt] = useState(false)
  const [hasFocus, setFocus] = useState(false)
  const shown = useRef(rows)
  shown.current = isPointedAt || hasFocus ? inPlace(shown.current, rows, most) : rows
  return (
    <ul
      class="card rows"
      aria-label="Conversations"
      onPointerEnter={() => setPointedAt(true)}
      onPointerLeave={() => setPointedAt(false)}
      onFocusIn={() => setFocus(true)}
      onFocusOut={({ currentTarget, relatedTarget }) => setFocus(currentTarget.contains(relatedTarget as Node | null))}
    >
      {shown.current.map((row) => (
        <li key={row.id}>
          <a class="row" href={linkTo('conversation', { id: row.id })}>
            <div>
              <bdi class="row-name">{row.name}</bdi>
              <Facts row={row} />
            </div>
            <Gauge contextTokens={row.contextTokens} window={row.window} threshold={thresholdOf(row)} />
            <Ago time={row.updatedAt} />
          </a>
        </li>
      ))}
    </ul>
  )
}
