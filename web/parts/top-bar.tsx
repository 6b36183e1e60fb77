import { useCell } from '../lib/cell.js'
import { connection } from '../lib/events.js'
import { linkTo, type Page, route } from '../lib/route.js'
import { THEMES, theme } from '../lib/theme.js'
import { signOut } from '../lib/token.js'
import { Icon } from './icon.js'

const PAGES: [Page, string][] = [
  ['', 'Conversations'],
  ['search', 'Search'],
  ['settings', 'Settings'],
]
const CONNECTION = { connecting: ['', 'Connecting'], live: ['good', 'Live'], lost: ['bad', 'Reconnecting'] }

export const Brand = () => (
  <a class="brand" href={linkTo('')}>
    <img src="assets/icon.svg" alt="" width="24" height="24" />
    <span>Threadkeep</span>
  </a>
)

export function TopBar() {
  const { page } = useCell(route)
  const [tone, word] = CONNECTION[useCell(connection)]
  const chosen = useCell(theme)
  const next = THEMES[THEMES.indexOf(chosen) + 1] ?? 'system'
  const themeLabel = `Theme: ${chosen}. Change to ${next}`
  return (
    <header class="top">
      <Brand />
      <nav aria-label="Main">
        {PAGES.map(([name, title]) => (
          <a
            key={name}
            href={linkTo(name)}
            aria-current={name === (page === 'conversation' ? '' : page) ? 'page' : undefined}
          >
            {title}
          </a>
        ))}
      </nav>
      <span class={`connection ${tone}`} aria-live="polite">
        <span>{word}</span>
      </span>
      <button
        type="button"
        class="icon-button"
        aria-label={themeLabel}
        title={themeLabel}
        onClick={() => theme.set(next)}
      >
        <Icon name={chosen} />
      </button>
      <button type="button" class="icon-button" aria-label="Sign out" title="Sign out" onClick={() => signOut()}>
        <Icon name="leave" />
      </button>
    </header>
  )
}
