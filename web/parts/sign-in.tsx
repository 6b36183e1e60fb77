import { useState } from 'preact/hooks'
import { useCell } from '../lib/cell.js'
import { useTitle } from '../lib/route.js'
import { signIn, tokenInLink, wasRefused } from '../lib/token.js'
import { Field, Form } from './form.js'
import { Icon } from './icon.js'
import { Brand } from './top-bar.js'

export function SignIn() {
  const [text, setText] = useState('')
  const isRefused = useCell(wasRefused)
  useTitle('Sign in')
  return (
    <main>
      <Form class="card sign-in" onSubmit={() => signIn(tokenInLink(text.trim()) ?? text.trim())}>
        <Brand />
        <h1>Sign in</h1>
        <p class="faint">
          Open the link that <code>threadkeep serve</code> printed, or paste it or its token here.
        </p>
        {isRefused && (
          <p class="callout bad" role="alert">
            <Icon name="alert" />
            <span>That is not this service's admin token.</span>
          </p>
        )}
        <Field type="password" label="Admin token" placeholder="Admin token" value={text} onChange={setText} />
        <button type="submit" class="button primary" disabled={!text.trim()}>
          Sign in
        </button>
      </Form>
    </main>
  )
}
