import { useScope } from './scope.js'

/** Jumps to an entry. Reference 0 is what came before the conversation, such as a project's rule. */
export function RefLink({ to }: { to: number }) {
  const { jump } = useScope()
  if (to < 1) return null
  return (
    <button type="button" class="ref" aria-label={`Go to entry ${to}`} onClick={() => jump({ ref: to })}>
      #{to}
    </button>
  )
}

const MOST_SHOWN = 3

export const RefLinks = ({ refs }: { refs: readonly number[] }) => (
  <span class="refs">
    {[...new Set(refs.length > MOST_SHOWN ? [...refs.slice(0, 1), ...refs.slice(1 - MOST_SHOWN)] : refs)].map((ref) => (
      <RefLink key={ref} to={ref} />
    ))}
  </span>
)
