import { costText } from '../../src/core/live/item-lines.js'
import { RefLink, RefLinks } from '../conversation/ref-link.js'
import { useScope } from '../conversation/scope.js'
import { Inline } from '../parts/prose.js'

export function ObserverAccount() {
  const { observer } = useScope().view.state
  if (!observer) return null
  const { account, readTo, cost } = observer
  return (
    <section class="group account" aria-label="Observer">
      <h3>Where the work stands, says the observer</h3>
      {account && (
        <p dir="auto">
          <Inline text={account.text} /> <RefLinks refs={account.refs} />
        </p>
      )}
      <p class="faint">
        {readTo > 0 && (
          <>
            Read to <RefLink to={readTo} />
          </>
        )}
        {cost && `${readTo > 0 ? ' · ' : ''}Cost: ${costText(cost)}`}
      </p>
    </section>
  )
}
