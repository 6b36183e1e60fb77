import { short } from '../lib/format.js'
import { useThreshold } from '../lib/settings.js'
import { Gauge } from '../parts/gauge.js'
import { Chart } from './chart.js'
import { useScope } from './scope.js'

export function Vitals() {
  const { view, jump } = useScope()
  const { row, growth, state } = view
  const fill = { contextTokens: row.contextTokens, window: row.window, threshold: useThreshold()(row) }
  const drops = growth.flatMap(({ cut, tokens }, index) =>
    cut ? Math.max(0, (growth[index - 1]?.tokens ?? 0) - tokens) : [],
  )
  return (
    <section class="card vitals" aria-label="Context">
      <dl class="figures">
        <div>
          <dt>Context</dt>
          <dd>
            <Gauge {...fill} />
          </dd>
        </div>
        <div>
          <dt>Compactions</dt>
          <dd>
            <b>{drops.length}</b>
          </dd>
        </div>
        <div>
          <dt>Tokens freed</dt>
          <dd>
            <b>{short(drops.reduce((sum, drop) => sum + drop, 0))}</b>
          </dd>
        </div>
        <div title="How safely the user's words would come through a compaction, from 0 to 1">
          <dt>Confidence</dt>
          <dd class={state.confidence.question ? 'warn' : ''}>
            <b>{state.confidence.score.toFixed(2)}</b>
          </dd>
        </div>
      </dl>
      {growth.length > 0 && (
        <Chart
          {...fill}
          points={growth}
          onPick={({ cut, ref }) => jump(typeof cut === 'number' ? { summary: cut } : { ref: Math.max(1, ref) })}
        />
      )}
    </section>
  )
}
