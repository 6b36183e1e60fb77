import { useScope } from '../conversation/scope.js'
import { plural } from '../lib/format.js'
import { Group } from '../parts/group.js'
import { Empty } from '../parts/states.js'
import { Flags } from './flags.js'
import { grouped } from './ledger-groups.js'
import { LedgerItem } from './ledger-item.js'
import { ObserverAccount } from './observer-account.js'

export function LedgerPanel() {
  const { items, omittedItems } = useScope().view
  const groups = grouped(items)
  const row = (item: (typeof items)[number]) => <LedgerItem key={`${item.id} ${item.state}`} item={item} />
  return (
    <div class="panel">
      <Flags />
      <ObserverAccount />
      {groups.length === 0 && (
        <Empty title="Nothing to hold on to yet">
          Rules, open requests, decisions and findings show here as they are said. You can add a rule or a pin under
          Steer.
        </Empty>
      )}
      {groups.map(([title, members]) => (
        <Group key={title} title={title} members={members} most={title === 'Rules and pins' ? 12 : undefined}>
          {row}
        </Group>
      ))}
      <Group title="Finished, lifted and dropped" members={items.filter(({ isOver }) => isOver).reverse()} most={0}>
        {row}
      </Group>
      {omittedItems > 0 && (
        <p class="faint">Not listed: {plural(omittedItems, 'older item')}, none of them an active rule or open work.</p>
      )}
    </div>
  )
}
