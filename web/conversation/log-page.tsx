import type { ComponentChildren } from 'preact'
import { useResource } from '../lib/use-resource.js'
import { Loaded } from '../parts/states.js'
import { Entry } from './entry.js'
import { useScope } from './scope.js'

/** In records. */
export const PAGE = 60

interface LogPageProps {
  from: number
  to: number
  /** What stands after the record at a position. */
  after?(position: number): ComponentChildren
}

/** A stretch of the log. Once it is full, only a new revision makes it load again. */
export function LogPage({ from, to, after }: LogPageProps) {
  const { api, view } = useScope()
  const page = useResource(
    String(from),
    () => api.log(from, to - from).then((entries) => ({ entries, to })),
    `${view.revision} ${to}`,
  )
  return (
    <Loaded from={page}>
      {({ entries, to }) =>
        Array.from({ length: to - from }, (_, index) => from + index).flatMap((position) => [
          ...entries
            .filter((entry) => entry.position === position)
            .map((entry, index) => <Entry key={`${position}.${index}`} entry={entry} />),
          after?.(position),
        ])
      }
    </Loaded>
  )
}

/** The starts of the pages that cover the records from `from` up to `to`. */
export const pageStarts = (from: number, to: number): number[] =>
  Array.from({ length: Math.max(0, Math.ceil((to - from) / PAGE)) }, (_, index) => from + index * PAGE)
