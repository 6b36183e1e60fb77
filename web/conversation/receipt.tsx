import type { Receipt, TallyKind } from '../../src/core/compaction/receipt.js'
import { KIND_NAMES } from '../../src/core/compaction/receipt-words.js'
import type { CheckName } from '../../src/core/compaction/verify.js'
import { capitalised, figure, percent, short } from '../lib/format.js'
import { Icon } from '../parts/icon.js'

const CHECKS: Record<CheckName, string> = {
  rules: 'Rules and pins kept',
  owed: 'Open work kept',
  fresh: 'Nothing stale',
  size: 'Fits the budget',
  provider: 'Valid for the provider',
  authority: 'Only the user instructs',
  secrets: 'No secrets',
  prefix: 'System prompt untouched',
}

export const savingOf = ({ tokensBefore, tokensAfter, reduction }: Receipt): string =>
  `${short(tokensBefore)} → ${short(tokensAfter)} tokens${reduction > 0 ? ` · ${percent(reduction)} smaller` : ''}`

export function ReceiptView({ receipt }: { receipt: Receipt }) {
  const { tokensBefore, tokensAfter, budget, kinds, checks } = receipt
  const most = Math.max(tokensBefore, tokensAfter, 1)
  const bar = (name: string, tokens: number) => (
    <div class={`receipt-bar ${name.toLowerCase()}`}>
      <span>{name}</span>
      <span>
        <i style={{ width: `${(tokens / most) * 100}%` }} />
      </span>
      <b>{figure(tokens)}</b>
    </div>
  )
  return (
    <div class="receipt">
      <div class="receipt-bars">
        {bar('Before', tokensBefore)}
        {bar('After', tokensAfter)}
        <p class="faint">Estimated tokens. The budget is {figure(budget)}.</p>
      </div>
      <table>
        <thead>
          <tr>
            <td />
            <th scope="col">Kept</th>
            <th scope="col">Shed</th>
          </tr>
        </thead>
        <tbody>
          {Object.entries(kinds)
            .filter(([, { kept, shed }]) => kept + shed > 0)
            .map(([kind, { kept, shed }]) => (
              <tr key={kind}>
                <th scope="row">{capitalised(KIND_NAMES[kind as TallyKind])}</th>
                <td>{figure(kept)}</td>
                <td class="faint">{figure(shed)}</td>
              </tr>
            ))}
        </tbody>
      </table>
      <ul class="checks" aria-label="Checks">
        {checks.map(({ name, passed, problems }) => (
          <li key={name} class={passed ? 'good' : 'bad'}>
            <Icon name={passed ? 'check' : 'close'} />
            {CHECKS[name]}
            {!passed && `: failed. ${problems[0]}`}
          </li>
        ))}
      </ul>
    </div>
  )
}
