import { useState } from 'preact/hooks'
import { createKey, type Key, listKeys, revokeKey } from '../lib/api.js'
import { useAction } from '../lib/notices.js'
import { useResource } from '../lib/use-resource.js'
import { Confirm } from '../parts/confirm.js'
import { Field, Form } from '../parts/form.js'
import { Group } from '../parts/group.js'
import { Loaded } from '../parts/states.js'
import { Clock } from '../parts/time.js'

export function Keys() {
  const keys = useResource('keys', listKeys)
  const [tenant, setTenant] = useState('')
  const [made, setMade] = useState<Key & { token: string }>()
  const [doomed, setDoomed] = useState<Key>()
  const [run, isBusy] = useAction()

  const create = () =>
    run(async () => {
      setMade(await createKey(tenant.trim()).finally(keys.reload))
      setTenant('')
      return 'Made the key.'
    })
  const revoke = ({ id }: Key) =>
    run(async () => {
      await revokeKey(id).finally(keys.reload)
      if (made?.id === id) setMade(undefined)
      return `Revoked ${id}.`
    })

  return (
    <section class="card setting">
      <header>
        <h2>API keys</h2>
        <p>A key reaches one tenant's channels and nothing else.</p>
      </header>
      <Form class="field-row" onSubmit={create}>
        <Field label="Tenant" placeholder="Tenant, such as my-app" value={tenant} onChange={setTenant} />
        <button type="submit" class="button" disabled={isBusy || !tenant.trim()}>
          Make a key
        </button>
      </Form>
      {made && (
        <p class="callout good">
          <span>
            Copy the key of <b>{made.tenant}</b> now: it is not shown again. <code class="token">{made.token}</code>
          </span>
        </p>
      )}
      <Loaded from={keys}>
        {({ keys }) => (
          <Group title="Keys in use" members={keys.filter(({ tenant }) => tenant !== null).reverse()}>
            {(key) => (
              <li key={key.id} class="key">
                <b>{key.tenant}</b>
                <span class="faint">
                  {key.label} {key.id} · <Clock time={key.created_at} />
                </span>
                <button type="button" class="link" aria-label={`Revoke ${key.id}`} onClick={() => setDoomed(key)}>
                  Revoke
                </button>
              </li>
            )}
          </Group>
        )}
      </Loaded>
      {doomed && (
        <Confirm
          title={`Revoke ${doomed.id}?`}
          action="Revoke the key"
          isDangerous
          onConfirm={() => revoke(doomed)}
          onClose={() => setDoomed(undefined)}
        >
          <p>It stops working at once, on every node. The channels of {doomed.tenant} stay.</p>
        </Confirm>
      )}
    </section>
  )
}
