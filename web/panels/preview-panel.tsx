import { Briefing } from '../conversation/briefing.js'
import { ReceiptView, savingOf } from '../conversation/receipt.js'
import { useScope } from '../conversation/scope.js'
import { figure } from '../lib/format.js'
import { useResource } from '../lib/use-resource.js'
import { Icon } from '../parts/icon.js'
import { Empty, Loaded } from '../parts/states.js'

export const PreviewPanel = () =>
  useScope().view.row.length === 0 ? <Empty title="Nothing to compact yet" /> : <Preview />

function Preview() {
  const { api, view } = useScope()
  const { row, revision, summaries } = view
  const version = [revision, row.length, row.window, ...summaries.map(({ state }) => state)].join()
  const preview = useResource('preview', api.preview, version)
  return (
    <div class="panel">
      <Loaded from={preview}>
        {({ status, briefing, receipt }) => {
          if (status === 'unchanged')
            return (
              <Empty title="Compacting now would change nothing">
                The context's {figure(receipt.tokensBefore)} tokens fit the budget of {figure(receipt.budget)}.
              </Empty>
            )
          if (status === 'refused')
            return (
              <p class="callout warn">
                <Icon name="alert" />
                <span>
                  <b>It would be refused.</b> {receipt.refusal?.reason}
                </span>
              </p>
            )
          return (
            <>
              <div>
                <h2>{savingOf(receipt)}</h2>
                <p class="faint">If it were compacted now. Nothing has changed.</p>
              </div>
              <ReceiptView receipt={receipt} />
              <section class="group" aria-label="The briefing">
                <h3>The briefing</h3>
                <Briefing text={briefing} />
              </section>
            </>
          )
        }}
      </Loaded>
    </div>
  )
}
