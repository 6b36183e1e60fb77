import { useState } from 'preact/hooks'
import type { ServiceSettings } from '../../src/service/channels/settings.js'
import { changeSettings } from '../lib/api.js'
import { useAction } from '../lib/notices.js'
import { useTitle } from '../lib/route.js'
import type { Resource } from '../lib/use-resource.js'
import { Confirm } from '../parts/confirm.js'
import { Form } from '../parts/form.js'
import { Loaded } from '../parts/states.js'
import { Switch } from '../parts/switch.js'
import { BUILT_IN, changesTo, type Draft, draftOf } from './draft.js'
import { Amount } from './fields.js'
import { Keys } from './keys.js'
import { UtilityModel } from './utility-model.js'

export function SettingsPage({ from }: { from: Resource<ServiceSettings> }) {
  useTitle('Settings')
  return (
    <div class="page slim">
      <h1>Settings</h1>
      <Loaded from={from}>{(loaded) => <SettingsForm loaded={loaded} />}</Loaded>
      <Keys />
    </div>
  )
}

function SettingsForm({ loaded }: { loaded: ServiceSettings }) {
  /** Only the fields that were touched: the others follow what is saved, whoever saves it. */
  const [edits, setEdits] = useState<Partial<Draft>>({})
  const [written, setWritten] = useState<{ over: ServiceSettings; settings: ServiceSettings }>()
  const [isConfirming, setConfirming] = useState(false)
  const [run, isBusy] = useAction()
  const saved = written?.over === loaded ? written.settings : loaded
  const draft = { ...draftOf(saved), ...edits }
  const edit = (changes: Partial<Draft>) => setEdits((last) => ({ ...last, ...changes }))
  const { change, differences } = changesTo(saved, draft)

  const save = () =>
    run(async () => {
      setWritten({ over: loaded, settings: await changeSettings(change) })
      setEdits({})
      return 'Settings saved. They apply from the next scan.'
    })

  return (
    <Form class="settings" onSubmit={() => setConfirming(true)}>
      <section class="card setting">
        <header>
          <Switch label="Auto-Compaction" isOn={draft.enabled} onChange={(enabled) => edit({ enabled })} />
          <p>
            Compacts each channel as it fills up. Every original stays, and a summary can be undone. Agents and the
            proxy compact by themselves, whatever is set here.
          </p>
        </header>
        {draft.enabled && (
          <>
            <Amount
              label="Threshold"
              hint="How full a channel's window gets first."
              unit="%"
              min={10}
              max={95}
              step="any"
              value={draft.threshold}
              onChange={(threshold) => edit({ threshold })}
            />
            <Amount
              label="Cooldown"
              hint="The least time between two summaries of a channel."
              unit="min"
              min={5}
              max={360}
              value={draft.cooldown}
              onChange={(cooldown) => edit({ cooldown })}
            />
          </>
        )}
      </section>
      <UtilityModel draft={draft} edit={edit} />
      <div class="buttons">
        {differences.length > 0 && (
          <button type="button" class="button" onClick={() => setEdits({})}>
            Discard
          </button>
        )}
        <button type="submit" class="button primary" disabled={isBusy || differences.length === 0}>
          Save
        </button>
      </div>
      {isConfirming && (
        <Confirm
          title="Save these settings?"
          action="Save settings"
          onConfirm={save}
          onClose={() => setConfirming(false)}
        >
          <p class="faint">They hold for every tenant, on every node.</p>
          <ul class="changes">
            {differences.map(({ name, from, to }) => (
              <li key={name}>
                <span>{name}</span>
                <span>
                  <span class="faint">{from} → </span>
                  <b>{to}</b>
                </span>
              </li>
            ))}
          </ul>
          {change.utility_model && change.utility_model !== BUILT_IN && (
            <p class="callout warn">
              The channels' text, without the secrets that Threadkeep recognises, will be sent to this model.
            </p>
          )}
        </Confirm>
      )}
    </Form>
  )
}
