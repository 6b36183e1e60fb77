import { useEffect, useState } from 'preact/hooks'
import { notify } from '../lib/notices.js'
import { Icon } from '../parts/icon.js'
import { Empty } from '../parts/states.js'
import { LogPage, PAGE, pageStarts } from './log-page.js'
import { type Place, useScope } from './scope.js'
import { SummaryCard } from './summary-card.js'
import { useScrolling } from './use-scrolling.js'

/** The records on the screen. Without `to`, it grows with the conversation. */
interface Span {
  from: number
  to?: number
}

const MOST_FOLLOWED = 5 * PAGE

const pageOf = (position: number) => Math.max(0, Math.floor(position / PAGE) * PAGE)

/** The log, with each summary where it was made. It follows new messages while it is scrolled to the end. */
export const Timeline = ({ target }: { target?: Place }) =>
  useScope().view.row.length === 0 ? (
    <Empty title="No messages yet">They show here as they arrive.</Empty>
  ) : (
    <Log target={target} />
  )

function Log({ target }: { target?: Place }) {
  const { view, api } = useScope()
  const { length } = view.row
  const latest = { from: pageOf(length - PAGE / 2) }
  const [chosen, setSpan] = useState<Span>(latest)
  // A branch can make the conversation shorter than where the reader was.
  const span: Span = chosen.from < length ? chosen : latest
  const end = Math.min(span.to ?? length, length)
  const scrolling = useScrolling({ startsFollowing: !target, reachesEnd: end === length })
  const { isFollowing } = scrolling
  const spanOf = (from: number, to: number): Span => ({ from, to: to < length ? to : undefined })

  async function positionOf(place: Place): Promise<number> {
    if ('ref' in place) return (await api.entry(place)).position
    return (view.summaries.find(({ number }) => number === place.summary)?.length ?? 1) - 1
  }

  useEffect(() => {
    if (!target) return
    let isWanted = true
    scrolling.aimAt({ place: target })
    positionOf(target).then(
      (position) => {
        if (isWanted && (position < span.from || position >= end))
          setSpan(spanOf(pageOf(position - PAGE / 2), pageOf(position + PAGE / 2) + PAGE))
      },
      (error: Error) => {
        scrolling.aimAt(undefined)
        notify({ text: error.message, isError: true })
      },
    )
    return () => {
      isWanted = false
    }
  }, [target])

  const isTooLong = isFollowing && length - span.from > MOST_FOLLOWED
  useEffect(() => void (isTooLong && setSpan(latest)), [isTooLong])

  function showEarlier() {
    scrolling.holdFirst()
    setSpan({ ...span, from: span.from - PAGE })
  }

  function showLatest() {
    if (end < length) setSpan(latest)
    scrolling.follow()
  }

  const summariesAfter = (position: number) =>
    view.summaries
      .filter((summary) => summary.length === position + 1)
      .map((summary) => <SummaryCard key={`summary ${summary.number}`} summary={summary} />)

  return (
    <div class="timeline">
      <section
        ref={scrolling.scroller}
        class="timeline-scroller"
        aria-label="Messages"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        onScroll={scrolling.onScroll}
        onToggleCapture={scrolling.onToggleCapture}
      >
        {span.from > 0 && (
          <button type="button" class="button more" onClick={showEarlier}>
            Earlier messages
          </button>
        )}
        <div ref={scrolling.log} class="log">
          {pageStarts(isTooLong ? latest.from : span.from, end).map((from) => (
            <LogPage key={from} from={from} to={Math.min(from + PAGE, end)} after={summariesAfter} />
          ))}
        </div>
        {end < length && (
          <button type="button" class="button more" onClick={() => setSpan(spanOf(span.from, end + PAGE))}>
            Later messages
          </button>
        )}
      </section>
      {!isFollowing && (
        <button type="button" class="button to-latest" onClick={showLatest}>
          <Icon name="down" /> Latest
        </button>
      )}
    </div>
  )
}
