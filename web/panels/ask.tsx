import { useState } from 'preact/hooks'
import { RefLinks } from '../conversation/ref-link.js'
import { useScope } from '../conversation/scope.js'
import { useResource } from '../lib/use-resource.js'
import { Field, Form } from '../parts/form.js'
import { Inline } from '../parts/prose.js'
import { Empty, Loaded } from '../parts/states.js'

export function Ask() {
  const [draft, setDraft] = useState('')
  const [asked, setAsked] = useState<{ question: string; count: number }>()
  return (
    <>
      <Form class="field-row" onSubmit={() => setAsked({ question: draft, count: (asked?.count ?? 0) + 1 })}>
        <Field label="Question" placeholder="What did we decide about retries?" value={draft} onChange={setDraft} />
        <button type="submit" class="button" disabled={!draft.trim()}>
          Ask
        </button>
      </Form>
      {asked && <Answer key={asked.count} question={asked.question} />}
    </>
  )
}

function Answer({ question }: { question: string }) {
  const { api, view } = useScope()
  const answer = useResource(question, () => api.query(question), view.revision)
  return (
    <Loaded from={answer}>
      {({ threads, items, deliveries, passages }) => {
        const lines = [
          ...threads.map(({ name, status, ranges }) => ({
            label: `thread · ${status}`,
            text: name,
            refs: ranges.map(([from]) => from),
          })),
          ...items.map(({ kind, state, text, refs }) => ({ label: state ? `${kind} · ${state}` : kind, text, refs })),
          ...deliveries.map(({ state, text, ref }) => ({ label: state ?? 'delivered', text, refs: [ref] })),
          ...passages.map(({ text, ref }) => ({ label: 'in the log', text, refs: [ref] })),
        ]
        if (lines.length === 0)
          return (
            <Empty title="No answer in the ledger or the log">Try “what is still open” or “what are the rules”.</Empty>
          )
        return (
          <ul aria-label="Answer">
            {lines.map(({ label, text, refs }, index) => (
              <li key={index} class="item item-line">
                <span class="item-text">
                  <span class="badge">{label}</span>
                  <Inline text={text} />
                </span>
                <RefLinks refs={refs} />
              </li>
            ))}
          </ul>
        )
      }}
    </Loaded>
  )
}
