import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { Place } from './scope.js'

/** A place to show, or an element to keep at its height on the screen while messages come in above it. */
type Aim = { place: Place } | { element: Element; top: number }

const NEAR_THE_END = 40

const selectorOf = (place: Place) =>
  'ref' in place
    ? `:scope > :is([data-ref="${place.ref}"], [data-result="${place.ref}"])`
    : `[data-summary="${place.summary}"]`

/** Scrolls a log whose pages load by themselves: to its end while it is followed, or else to where it was aimed. */
export function useScrolling({ startsFollowing, reachesEnd }: { startsFollowing: boolean; reachesEnd: boolean }) {
  const scroller = useRef<HTMLElement>(null)
  const log = useRef<HTMLDivElement>(null)
  const aim = useRef<Aim>(undefined)
  const [isFollowing, setFollowing] = useState(startsFollowing)

  function settle(): void {
    const [box, list, target] = [scroller.current, log.current, aim.current]
    if (!box || !list) return
    const isLoaded = !list.querySelector(':scope > .loading')
    if (!target) {
      if (isFollowing) box.scrollTop = box.scrollHeight
    } else if ('element' in target) {
      box.scrollTop += target.element.getBoundingClientRect().top - target.top
      if (isLoaded && target.element !== list.firstElementChild) aim.current = undefined
    } else if (isLoaded && reveal(list, target.place, box)) aim.current = undefined
  }

  useLayoutEffect(() => {
    const observer = new MutationObserver(settle)
    if (log.current) observer.observe(log.current, { childList: true })
    settle()
    return () => observer.disconnect()
  }, [isFollowing])

  function aimAt(target: Aim | undefined): void {
    aim.current = target
    setFollowing(false)
    if (target) settle()
  }

  return {
    scroller,
    log,
    isFollowing,
    aimAt,
    follow() {
      aim.current = undefined
      setFollowing(true)
    },
    holdFirst() {
      const element = log.current?.firstElementChild
      if (element) aimAt({ element, top: element.getBoundingClientRect().top })
    },
    onScroll({ currentTarget: box }: { currentTarget: HTMLElement }) {
      if (!aim.current) setFollowing(reachesEnd && box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_THE_END)
    },
    /** A new message must not scroll away what was opened to be read. */
    onToggleCapture({ target }: Event) {
      if (target instanceof HTMLDetailsElement && target.open) setFollowing(false)
    },
  }
}

function reveal(list: HTMLElement, place: Place, box: HTMLElement): boolean {
  const found = list.querySelector<HTMLElement>(selectorOf(place))
  if (!found) return false
  list.querySelector('.target')?.classList.remove('target')
  found.classList.add('target')
  if (found instanceof HTMLDetailsElement) found.open = true
  const isTall = 'summary' in place || found.offsetHeight > box.clientHeight / 2
  found.scrollIntoView({ block: isTall ? 'start' : 'center' })
  found.focus({ preventScroll: true })
  return true
}
