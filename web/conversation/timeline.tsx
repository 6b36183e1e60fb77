import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks'
import { notify } from '../lib/notices.js'
import { Icon } from '../parts/icon.js'
import { Empty } from '../parts/states.js'
import { LogPage, PAGE, pageStarts } from './log-page.js'
import { type Place, useScope } from './scope.js'
import { SummaryCard } from './summary-card.js'

/** The records on the screen. Without `to`, it grows with the conversation. */
interface Span {
  from: number
  to?: number
}

const NEAR_THE_END = 40
const MOST_FOLLOWED = 5 * PAGE

const pageOf = (position: number) => Math.max(0, Math.floor(position / PAGE) * PAGE)
const selectorOf = (place: Place) =>
  'ref' in place
    ? `:scope > [data-ref="${place.ref}"], :scope > [data-result="${place.ref}"]`
    : `[data-summary="${place.summary}"]`

/** The log, with each summary where it was made. It follows new messages while it is scrolled to the end. */
export function Timeline({ target }: { target?: Place }) {
  const { view, api } = useScope()
  const { length } = view.row
  const latest = { from: pageOf(length - PAGE / 2) }
  const [chosen, setSpan] = useState<Span>(latest)
  const [isFollowing, setFollowing] = useState(!target)
  const scroller = useRef<HTMLDivElement>(null)
  const log = useRef<HTMLDivElement>(null)
  /** What to scroll to once it has loaded. */
  const awaited = useRef<Place>(undefined)
  // A branch can make the conversation shorter than where the reader was.
  const span: Span = chosen.from < length ? chosen : latest
  const end = Math.min(span.to ?? length, length)

  function settle() {
    if (!scroller.current || !log.current) return
    if (!awaited.current)
      return isFollowing ? scroller.current.scrollTo({ top: scroller.current.scrollHeight }) : undefined
    const found = log.current.querySelector<HTMLElement>(selectorOf(awaited.current))
    if (!found || log.current.querySelector(':scope > .loading')) return
    awaited.current = undefined
    log.current.querySelector('.target')?.classList.remove('target')
    found.classList.add('target')
    if (found instanceof HTMLDetailsElement) found.open = true
    found.scrollIntoView({ block: found.offsetHeight > scroller.current.clientHeight / 2 ? 'start' : 'center' })
    found.focus({ preventScroll: true })
  }

  useLayoutEffect(() => {
    // Not on every change of size: opening a card at the end must not scroll its top away.
    const observer = new MutationObserver(settle)
    if (log.current) observer.observe(log.current, { childList: true })
    return () => observer.disconnect()
  }, [isFollowing, length > 0])
  useLayoutEffect(settle, [isFollowing])

  useEffect(() => {
    if (!target) return
    awaited.current = target
    setFollowing(false)
    const summary = 'summary' in target && view.summaries.find(({ number }) => number === target.summary)
    const located =
      'ref' in target ? api.entry(target) : Promise.resolve({ position: summary ? summary.length - 1 : 0 })
    located.then(
      ({ position }) => {
        if (awaited.current !== target) return
        const to = pageOf(position + PAGE / 2) + PAGE
        if (position < span.from || position >= end)
          setSpan({ from: pageOf(position - PAGE / 2), to: to < length ? to : undefined })
        else settle()
      },
      (error: Error) => {
        awaited.current = undefined
        notify({ text: error.message, isError: true })
      },
    )
  }, [target])

  useEffect(() => {
    if (isFollowing && length - span.from > MOST_FOLLOWED) setSpan({ from: pageOf(length - 2 * PAGE) })
  }, [length])

  function onScroll() {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = scroller.current ?? {}
    if (!awaited.current) setFollowing(end === length && scrollHeight - scrollTop - clientHeight < NEAR_THE_END)
  }

  function toLatest() {
    awaited.current = undefined
    if (end < length) setSpan(latest)
    setFollowing(true)
  }

  const summariesAfter = (position: number) =>
    view.summaries
      .filter((summary) => summary.length === position + 1)
      .map((summary) => <SummaryCard key={`summary ${summary.number}`} summary={summary} />)

  if (length === 0) return <Empty title="No messages yet">They show here as they arrive.</Empty>
  return (
    <div class="timeline">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section ref={scroller} class="timeline-scroller" aria-label="Messages" tabIndex={0} onScroll={onScroll}>
        {span.from > 0 && (
          <button type="button" class="button more" onClick={() => setSpan({ ...span, from: span.from - PAGE })}>
            Earlier messages
          </button>
        )}
        <div ref={log} class="log">
          {pageStarts(span.from, end).map((from) => (
            <LogPage key={from} from={from} to={Math.min(from + PAGE, end)} after={summariesAfter} />
          ))}
        </div>
        {end < length && (
          <button
            type="button"
            class="button more"
            onClick={() => setSpan({ ...span, to: end + PAGE < length ? end + PAGE : undefined })}
          >
            Later messages
          </button>
        )}
      </section>
      {!isFollowing && (
        <button type="button" class="button to-latest" onClick={toLatest}>
          <Icon name="down" /> Latest
        </button>
      )}
    </div>
  )
}
