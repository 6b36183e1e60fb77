import type { ComponentChildren } from 'preact'
import { useState } from 'preact/hooks'
import type { ShownEntry } from '../../src/service/overview/log-page.js'
import { notify } from '../lib/notices.js'
import { Icon } from '../parts/icon.js'
import { Prose } from '../parts/prose.js'
import { Clock } from '../parts/time.js'
import { useChange, useScope } from './scope.js'

const HOST_NOTES: Record<string, string> = {
  summary: "The host's summary",
  interrupt: 'Interrupted by the user',
  'job-ended': 'A background job ended',
  plan: 'Approved plan',
  instructions: 'Instructions loaded',
}
const OUTCOMES = { ok: '', none: 'no result', running: 'running', failed: 'failed', rejected: 'rejected' }

export function Entry({ entry }: { entry: ShownEntry }) {
  const { kind, ref, time, label, result, outcome } = entry
  if (kind === 'human' || kind === 'agent')
    return (
      <article class={`entry said ${kind}`} data-ref={ref} tabIndex={-1}>
        <header>
          <b>{kind === 'human' ? 'User' : 'Agent'}</b>
          <Clock time={time} />
          <span class="entry-end">
            {ref !== undefined && <PinButton entry={ref} />}#{ref}
          </span>
        </header>
        <Text entry={entry} as={kind === 'agent' ? (text) => <Prose text={text} /> : plain} />
        {entry.attachments?.map((name, index) => (
          <span key={index} class="chip">
            <Icon name="clip" /> {name}
          </span>
        ))}
      </article>
    )
  const title = {
    call: label,
    result: 'Result of an earlier call',
    system: 'System prompt',
    briefing: 'Briefing',
    host: HOST_NOTES[label ?? ''] ?? "The host's note",
  }[kind]
  return (
    <details class={`entry aside ${kind} ${outcome ?? ''}`} data-ref={ref} data-result={result?.ref} tabIndex={-1}>
      <summary>
        <Icon name="chevron" />
        <span class="aside-title">{title}</span>
        {outcome && OUTCOMES[outcome] && <span class={`badge ${outcome}`}>{OUTCOMES[outcome]}</span>}
        {ref !== undefined && <span class="entry-end">#{ref}</span>}
      </summary>
      <Text entry={entry} as={verbatim} />
      {result && <Text entry={result} as={(text) => verbatim(text || '(no output)')} />}
    </details>
  )
}

const plain = (text: string) => (
  <div class="prose" dir="auto">
    {text}
  </div>
)
const verbatim = (text: string) => <pre>{text}</pre>

function Text({ entry, as }: { entry: ShownEntry; as(text: string): ComponentChildren }) {
  const { api } = useScope()
  const [whole, setWhole] = useState<{ of: string; entry: ShownEntry }>()
  // What was fetched must go when the entry is forgotten, or another takes its place.
  const shown = whole?.of === entry.text ? whole.entry : entry
  const showAll = () =>
    api.entry(entry.ref === undefined ? { position: entry.position } : { ref: entry.ref }).then(
      (fetched) => setWhole({ of: entry.text, entry: fetched }),
      (error: Error) => notify({ text: error.message, isError: true }),
    )
  return (
    <>
      {as(shown.text)}
      {shown.isCut &&
        (shown === entry ? (
          <button type="button" class="link" onClick={showAll}>
            Show all
          </button>
        ) : (
          <p class="faint">The rest is too long for a page. Recall gives all of it.</p>
        ))}
    </>
  )
}

function PinButton({ entry }: { entry: number }) {
  const { view } = useScope()
  const [change] = useChange()
  if (view.items.some(({ kind, refs }) => kind === 'pin' && refs[0] === entry)) return null
  const pin = () =>
    change((api) => api.pin({ ref: entry }).then(() => `Pinned #${entry}. Every briefing keeps it word for word.`))
  return (
    <button
      type="button"
      class="icon-button on-hover"
      aria-label={`Pin entry ${entry}`}
      title="Keep word for word"
      onClick={pin}
    >
      <Icon name="pin" />
    </button>
  )
}
