import { useState } from 'preact/hooks'
import { useAction } from '../lib/notices.js'
import { linkTo } from '../lib/route.js'
import { Confirm } from '../parts/confirm.js'
import { Facts, sizeOf } from '../parts/facts.js'
import { Icon } from '../parts/icon.js'
import { Switch } from '../parts/switch.js'
import { savingOf } from './receipt.js'
import { useChange, useScope } from './scope.js'

export function Head() {
  const { view, api } = useScope()
  const { row, summaries } = view
  const [change, isBusy] = useChange()
  // Apart, so that the switch works during a long compaction.
  const [changeOption] = useChange()
  const [run] = useAction()
  const [isDeleting, setDeleting] = useState(false)

  const compact = () =>
    change(async (api) => {
      const { status, receipt } = await api.compact()
      if (status === 'refused') throw new Error(`Not compacted. ${receipt.refusal?.reason}`)
      return status === 'compacted'
        ? `Compacted: ${savingOf(receipt)}.`
        : 'It fits its budget already, so nothing changed.'
    })
  const undo = () => change((api) => api.undo().then(() => 'Took the summary back. No message was lost.'))
  const optIn = (isOn: boolean) =>
    changeOption((api) =>
      api
        .setAutoCompaction(isOn)
        .then(() =>
          isOn ? 'This channel follows the Auto-Compaction setting.' : 'This channel is now compacted only on request.',
        ),
    )
  const remove = () =>
    run(async () => {
      await api.remove()
      location.replace(linkTo(''))
      return `Deleted “${row.name}”.`
    })

  return (
    <header class="conversation-head">
      <a class="icon-button" href={linkTo('')} aria-label="All conversations">
        <Icon name="back" />
      </a>
      <div class="titles">
        <h1 dir="auto" title={row.id}>
          {row.name}
        </h1>
        <Facts row={row} />
      </div>
      <div class="buttons">
        {row.channel && <Switch label="Allow auto" isOn={row.channel.autoCompaction} onChange={optIn} />}
        {row.kind === 'agent' ? (
          <span class="faint">To compact it, say “compact now” in the agent.</span>
        ) : (
          <>
            <button
              type="button"
              class="button"
              disabled={isBusy || !summaries.some(({ state }) => state === 'in-use')}
              onClick={undo}
            >
              <Icon name="undo" /> Undo
            </button>
            <button type="button" class="button primary" disabled={isBusy || row.length === 0} onClick={compact}>
              <Icon name="compact" /> Compact now
            </button>
          </>
        )}
        <button type="button" class="icon-button" aria-label="Delete" title="Delete" onClick={() => setDeleting(true)}>
          <Icon name="trash" />
        </button>
      </div>
      {isDeleting && (
        <Confirm
          title={`Delete “${row.name}”?`}
          action="Delete for good"
          isDangerous
          onConfirm={remove}
          onClose={() => setDeleting(false)}
        >
          <p>
            This erases its {sizeOf(row)}, its ledger and its summaries, and cannot be undone.
            {row.kind === 'agent' && " The agent's own transcript stays, and is not read again."}
          </p>
        </Confirm>
      )}
    </header>
  )
}
