import { Cell, useCell } from '../lib/cell.js'
import { ago, clock, fullTime, isTime } from '../lib/format.js'

const ticks = new Cell(0)
setInterval(() => ticks.set(ticks.value + 1), 30_000)

export const Clock = ({ time }: { time?: string }) =>
  isTime(time) ? (
    <time dateTime={time} title={fullTime(time)}>
      {clock(time)}
    </time>
  ) : null

export function Ago({ time }: { time: string }) {
  useCell(ticks)
  return (
    <time dateTime={time} title={fullTime(time)}>
      {ago(time, Date.now())}
    </time>
  )
}
