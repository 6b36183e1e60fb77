import { figure, percent, short } from '../lib/format.js'

export interface Fill {
  contextTokens?: number
  window?: number
  /** Where it is compacted without being asked, as a share of the window. */
  threshold?: number
}

const NEARLY_FULL = 0.9
const FILLING = 0.7

export function Gauge({ contextTokens, window, threshold }: Fill) {
  if (contextTokens === undefined) return <span class="faint">Not measured</span>
  if (window === undefined)
    return (
      <span class="gauge-alone">
        {short(contextTokens)} tokens <span class="faint">· window unknown</span>
      </span>
    )
  const share = contextTokens / window
  const level = share >= NEARLY_FULL ? 'bad' : share >= (threshold ?? FILLING) ? 'warn' : 'good'
  return (
    <span class={`gauge ${level}`}>
      {/* biome-ignore lint/a11y/useSemanticElements: a <meter> cannot hold the threshold's mark */}
      <span
        class="gauge-track"
        role="meter"
        aria-label="Context fill"
        aria-valuenow={Math.min(100, Math.floor(share * 100))}
        aria-valuetext={`${percent(share)}: ${figure(contextTokens)} of ${figure(window)} tokens`}
      >
        <span class="gauge-fill" style={{ width: `${Math.min(1, share) * 100}%` }} />
        {threshold !== undefined && (
          <span class="gauge-mark" style={{ left: `${threshold * 100}%` }} title={`Threshold: ${percent(threshold)}`} />
        )}
      </span>
      <b>{percent(share)}</b>
      <span class="faint">
        {short(contextTokens)} / {short(window)}
      </span>
    </span>
  )
}
