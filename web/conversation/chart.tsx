import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { GrowthPoint } from '../../src/service/overview/growth.js'
import { clock, figure, isTime, percent, plural, short } from '../lib/format.js'
import type { Fill } from '../parts/gauge.js'
import { gridOf, nearest, topOf } from './chart-scale.js'

interface ChartProps extends Fill {
  points: readonly GrowthPoint[]
  onPick(point: GrowthPoint): void
}

const HEIGHT = 148
const MARGIN = { top: 10, right: 10, bottom: 22, left: 40 }
const LABEL_WIDTH = 170

/** Times, unless some are missing or the same. */
function labelsOf(points: readonly GrowthPoint[]): string[] {
  const times = points.flatMap(({ time }) => (isTime(time) ? clock(time) : []))
  return new Set(times).size === points.length ? times : points.map(({ ref }) => `#${Math.max(1, ref)}`)
}

function captionOf(point: GrowthPoint): string {
  const cut = point.cut === 'host' ? "After the host's summary" : `After summary ${point.cut}`
  return [point.cut ? cut : `#${point.ref}`, isTime(point.time) ? clock(point.time) : []].flat().join(' · ')
}

function useWidth() {
  const box = useRef<HTMLDivElement>(null)
  const [width, setWidth] = useState(0)
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width ?? 0))
    if (box.current) observer.observe(box.current)
    return () => observer.disconnect()
  }, [])
  return { box, width }
}

/** Context size over time. Each message takes the same width, so that an idle night takes none. */
export function Chart({ points, window, threshold, onPick }: ChartProps) {
  const { box, width } = useWidth()
  const [pointed, setPointed] = useState<number>()
  const length = points.at(-1)?.length ?? 1
  const peak = points.reduce((most, { tokens }) => Math.max(most, tokens), 1)
  const top = topOf(peak, window)
  const [left, right, bottom] = [MARGIN.left, Math.max(MARGIN.left, width - MARGIN.right), HEIGHT - MARGIN.bottom]
  const x = (point: { length: number }) => left + ((right - left) * point.length) / length
  const y = (tokens: number) => bottom - ((bottom - MARGIN.top) * tokens) / top
  const line = `M${left},${bottom}${points.map((point) => `L${x(point).toFixed(1)},${y(point.tokens).toFixed(1)}`).join('')}`
  const xs = points.map(x)
  const spans = Math.max(1, Math.floor((right - left) / LABEL_WIDTH))
  const even = Array.from({ length: spans + 1 }, (_, at) => left + ((right - left) * at) / spans)
  const labelled = [...new Set(even.map((place) => nearest(xs, place)))]
  const labels = labelsOf(labelled.map((index) => points[index] as GrowthPoint))
  const cuts = points.filter(({ cut }) => cut !== undefined)
  const limit =
    window !== undefined && threshold !== undefined && window * threshold <= top ? window * threshold : undefined
  const shown = points[pointed ?? -1]
  const indexAt = (event: MouseEvent) => nearest(xs, event.clientX - (box.current?.getBoundingClientRect().left ?? 0))

  function onKeyDown(event: KeyboardEvent) {
    const at = pointed ?? points.length - 1
    const target = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      PageUp: at - 10,
      PageDown: at + 10,
      Home: 0,
      End: Infinity,
    }[event.key]
    if (event.key === 'Enter') onPick(points[at] as GrowthPoint)
    if (target === undefined) return
    event.preventDefault()
    setPointed(Math.max(0, Math.min(points.length - 1, target)))
  }

  const spoken = shown ?? points.at(-1)
  return (
    <div
      ref={box}
      class="chart"
      role="slider"
      tabIndex={0}
      aria-label={`Context size over time: a peak of ${figure(peak)} tokens, and ${plural(cuts.length, 'compaction')}`}
      aria-valuemin={0}
      aria-valuemax={points.length - 1}
      aria-valuenow={pointed ?? points.length - 1}
      aria-valuetext={spoken && `${figure(spoken.tokens)} tokens, ${captionOf(spoken)}`}
      onPointerMove={(event) => setPointed(indexAt(event))}
      onPointerLeave={() => setPointed(undefined)}
      onBlur={() => setPointed(undefined)}
      onClick={(event) => onPick(points[indexAt(event)] as GrowthPoint)}
      onKeyDown={onKeyDown}
    >
      <svg width={width} height={HEIGHT} aria-hidden="true">
        <linearGradient id="chart-fade" x1="0" x2="0" y1="0" y2="1">
          <stop offset="0" class="chart-stop" stop-opacity="0.3" />
          <stop offset="1" class="chart-stop" stop-opacity="0.02" />
        </linearGradient>
        {gridOf(top, window).map((tick) => (
          <g key={tick}>
            <line
              class={tick === window ? 'chart-window' : 'chart-grid'}
              x1={left}
              x2={right}
              y1={y(tick)}
              y2={y(tick)}
            />
            <text x={left - 8} y={y(tick) + 4} text-anchor="end">
              {short(tick)}
            </text>
          </g>
        ))}
        <path d={`${line}V${bottom}Z`} fill="url(#chart-fade)" />
        {limit !== undefined && (
          <g class="chart-limit">
            <line x1={left} x2={right} y1={y(limit)} y2={y(limit)} />
            <text x={left + 6} y={y(limit) + 14}>
              Compacts at {percent(threshold ?? 0)}
            </text>
          </g>
        )}
        <path class="chart-line" d={line} />
        {cuts.map((point) => (
          <circle
            key={`${point.length} ${point.cut}`}
            class={point.cut === 'host' ? 'chart-cut by-host' : 'chart-cut'}
            cx={x(point)}
            cy={y(point.tokens)}
            r="4"
          />
        ))}
        {labelled.map((index, at) => (
          <text
            key={index}
            x={xs[index]}
            y={HEIGHT - 5}
            text-anchor={index === points.length - 1 ? 'end' : at === 0 ? 'start' : 'middle'}
          >
            {labels[at]}
          </text>
        ))}
        {shown && <line class="chart-cursor" x1={x(shown)} x2={x(shown)} y1={MARGIN.top} y2={bottom} />}
        <circle class="chart-now" cx={spoken && x(spoken)} cy={spoken && y(spoken.tokens)} r="3.5" />
      </svg>
      {shown && (
        <div class={`chart-tip ${x(shown) > width / 2 ? 'leftward' : ''}`} style={{ left: `${x(shown)}px` }}>
          <b>{figure(shown.tokens)} tokens</b>
          <span>{captionOf(shown)}</span>
        </div>
      )}
    </div>
  )
}
