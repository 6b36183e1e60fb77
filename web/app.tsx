import { render } from 'preact'
import { useEffect } from 'preact/hooks'
import { ConversationPage } from './conversation/conversation-page.js'
import { useCell } from './lib/cell.js'
import { listen } from './lib/events.js'
import { amendQuery, goTo, route } from './lib/route.js'
import { useCurrentSettings } from './lib/settings.js'
import { token } from './lib/token.js'
import { ListPage } from './list/list-page.js'
import { SearchPage } from './list/search-page.js'
import { SignIn } from './parts/sign-in.js'
import { Toast } from './parts/toast.js'
import { TopBar } from './parts/top-bar.js'
import { SettingsPage } from './settings/settings-page.js'

/** `/` goes to the page's search box, or else to the search of all conversations. */
function onKeyDown(event: KeyboardEvent) {
  const isTyping = event.target instanceof Element && event.target.closest('input, textarea, select, dialog')
  if (event.key !== '/' || event.ctrlKey || event.metaKey || event.altKey || isTyping) return
  event.preventDefault()
  const box = () => document.querySelector<HTMLElement>('input[type="search"]')
  if (route.value.page === 'conversation') amendQuery({ tab: 'search' })
  else if (!box()) goTo('search')
  // The box is drawn in a microtask.
  queueMicrotask(() => box()?.focus())
}

function Dashboard() {
  const { page, query } = useCell(route)
  useEffect(listen, [])
  useEffect(() => {
    addEventListener('keydown', onKeyDown)
    return () => removeEventListener('keydown', onKeyDown)
  }, [])
  useEffect(() => scrollTo(0, 0), [page, query.id, query.page])
  const settings = useCurrentSettings()
  return (
    <>
      <TopBar />
      <main>
        {page === 'conversation' && query.id ? (
          <ConversationPage key={query.id} id={query.id} />
        ) : page === 'search' ? (
          <SearchPage />
        ) : page === 'settings' ? (
          <SettingsPage from={settings} />
        ) : (
          <ListPage />
        )}
      </main>
      <Toast />
    </>
  )
}

function App() {
  const given = useCell(token)
  return given ? <Dashboard key={given} /> : <SignIn />
}

render(<App />, document.body)
