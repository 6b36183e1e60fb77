import type { ComponentChildren } from 'preact'
import { useState } from 'preact/hooks'
import { useChange, useScope } from '../conversation/scope.js'
import type { ConversationApi } from '../lib/api.js'
import { Field, Form } from '../parts/form.js'
import { Ask } from './ask.js'

const Control = ({ title, hint, children }: { title: string; hint: string; children: ComponentChildren }) => (
  <section class="group" aria-label={title}>
    <h3>{title}</h3>
    <p class="faint">{hint}</p>
    {children}
  </section>
)

export const SteerPanel = () => (
  <div class="panel">
    <Control
      title="Correct"
      hint="Add a rule for every later briefing. To reword, lift or drop an item, open its menu in the ledger."
    >
      <Sentence
        label="New rule"
        placeholder="Never deploy on a Friday"
        button="Add rule"
        send={(api, text) => api.correct({ action: 'add', text }).then(() => 'Added the rule.')}
      />
    </Control>
    <Control title="Pin" hint="Keep a text word for word. To pin a message, point at it in the log.">
      <Sentence
        label="Text to pin"
        placeholder="The launch date is 14 March"
        button="Pin"
        send={(api, text) => api.pin({ text }).then(() => 'Pinned.')}
      />
    </Control>
    <Control
      title="Redirect"
      hint="Say what the next briefing should favour, and what it may leave. Rules and open work always stay."
    >
      <Redirect />
    </Control>
    <Control title="Query" hint="Ask the ledger. Each answer links to its source.">
      <Ask />
    </Control>
  </div>
)

interface SentenceProps {
  label: string
  placeholder: string
  button: string
  send(api: ConversationApi, text: string): Promise<string>
}

function Sentence({ button, send, ...field }: SentenceProps) {
  const [text, setText] = useState('')
  const [change, isBusy] = useChange()
  return (
    <Form class="field-row" onSubmit={async () => (await change((api) => send(api, text))) && setText('')}>
      <Field {...field} value={text} onChange={setText} />
      <button type="submit" class="button" disabled={isBusy || !text.trim()}>
        {button}
      </button>
    </Form>
  )
}

function Redirect() {
  const { redirect } = useScope().view.state.focus
  const [on, setOn] = useState('')
  const [not, setNot] = useState('')
  const [change, isBusy] = useChange()
  const topics = { on: on.trim() || undefined, not: not.trim() || undefined }
  async function submit() {
    if (!(await change((api) => api.redirect(topics).then(() => 'Redirected.')))) return
    setOn('')
    setNot('')
  }
  return (
    <>
      <Form class="field-row" onSubmit={submit}>
        <Field label="Focus on" placeholder="Focus on" value={on} onChange={setOn} />
        <Field label="Not on" placeholder="Not on" value={not} onChange={setNot} />
        <button type="submit" class="button" disabled={isBusy || !(topics.on || topics.not)}>
          Redirect
        </button>
      </Form>
      {redirect && (
        <p class="callout good">
          <span>
            The focus is{' '}
            {[redirect.on && `on “${redirect.on}”`, redirect.not && `not on “${redirect.not}”`]
              .filter(Boolean)
              .join(', ')}
            .
          </span>
          <button
            type="button"
            class="link"
            disabled={isBusy}
            onClick={() => change((api) => api.redirect({}).then(() => 'Cleared the focus.'))}
          >
            Clear
          </button>
        </p>
      )}
    </>
  )
}
