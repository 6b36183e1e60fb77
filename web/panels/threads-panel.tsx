import { RefLink, RefLinks } from '../conversation/ref-link.js'
import { useScope } from '../conversation/scope.js'
import { capitalised } from '../lib/format.js'
import { Group } from '../parts/group.js'
import { Inline } from '../parts/prose.js'
import { Empty } from '../parts/states.js'

export function ThreadsPanel() {
  const { threads, wells, trust, lastRef } = useScope().view.state
  const share = (refs: number) => `${(refs / lastRef) * 100}%`
  if (threads.length === 0) return <Empty title="No threads yet">Each topic that the user opens becomes one.</Empty>
  return (
    <div class="panel">
      <Group title="Threads" members={threads.toSorted((a, b) => b.lastRef - a.lastRef)} most={8}>
        {({ id, name, status, ranges, suggestFork }) => (
          <li key={id} class="thread">
            <div class="item-line">
              <span class="item-text" dir="auto">
                <span class={`badge ${status}`}>{status}</span>
                {name}
                {suggestFork && (
                  <small>
                    It could have a context of its own: <code>threadkeep fork {id}</code>
                  </small>
                )}
              </span>
              <RefLinks refs={ranges.map(([from]) => from)} />
            </div>
            <div class={`thread-track ${status}`}>
              {ranges.map(([from, to]) => (
                <i key={from} style={{ left: share(from - 1), width: share(to - from + 1) }} />
              ))}
            </div>
          </li>
        )}
      </Group>
      <Group title="Gravity wells" members={wells} most={10}>
        {({ name, kind, strength, ref }) => (
          <li key={`${kind} ${name}`} class="well good">
            <span title={`${capitalised(kind)}: ${name}`}>{kind === 'topic' ? name : <code>{name}</code>}</span>
            <span class="gauge-track">
              <span class="gauge-fill" style={{ width: `${strength * 100}%` }} />
            </span>
            <span class="faint">{strength.toFixed(2)}</span>
            <RefLink to={ref} />
          </li>
        )}
      </Group>
      <Group title={`Trust log · distrust ${trust.distrust.toFixed(2)}`} members={trust.errors.toReversed()}>
        {({ kind, severity, status, text, refs }) => (
          <li key={`${kind} ${refs} ${text}`} class="item item-line">
            <span class="item-text">
              <span class={`badge ${status === 'open' ? severity : ''}`}>
                {kind} · {status}
              </span>
              <Inline text={text} />
            </span>
            <RefLinks refs={refs} />
          </li>
        )}
      </Group>
    </div>
  )
}
