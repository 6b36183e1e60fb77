import type { Change } from './feed.js'

/**
 * The transcript's first `read` records stand for the store's first `stored`, and they match one to one from there.
 * Both are 0 until lines are cut from the file. `last` is the digest of the last of those `read`.
 */
export interface Anchor {
  read: number
  stored: number
  last?: string
}

export const START: Anchor = { read: 0, stored: 0 }

export interface Comparison {
  /** Digests of the transcript's records, and of the store's live path. */
  read: readonly string[]
  stored: readonly string[]
  /** So many of `read` are known to be stored. */
  agreed: number
  anchor: Anchor
  change: Change
  /** A place is noted anew where a file starts, so it need not be one that the store has. */
  isPlace(index: number): boolean
}

/** Keep so many of the stored records, and append the transcript's records `from` an index on. */
export interface Plan {
  keep: number
  from: number
  anchor: Anchor
}

const anchorAt = (digests: readonly string[], read: number, stored: number): Anchor => ({
  read,
  stored,
  last: digests[read - 1],
})

/** Leaves the store as it is, and lets what the transcript gains next follow it. */
export const holdAll = ({ read, stored }: Comparison): Plan => ({
  keep: stored.length,
  from: read.length,
  anchor: anchorAt(read, read.length, stored.length),
})

function planFrom(anchor: Anchor, { read, stored }: Comparison, agreed = 0): Plan {
  const shift = anchor.stored - anchor.read
  let from = Math.max(anchor.read, agreed)
  while (from < read.length && read[from] === stored[from + shift]) from++
  return { keep: from + shift, from, anchor }
}

/** Whether there are records from this index on, and the store has none of them. */
function isAllNew({ read, stored, isPlace }: Comparison, from: number): boolean {
  const known = new Set(stored)
  const digests = read.filter((_, index) => index >= from && !isPlace(index))
  return digests.length > 0 && !digests.some((digest) => known.has(digest))
}

/** Finds the transcript's opening records in the store, passing over those that the file has lost. */
function realign(comparison: Comparison): Plan {
  const { read, stored, isPlace } = comparison
  const plain = planFrom(START, comparison)
  if (plain.keep === stored.length) return plain
  if (isAllNew(comparison, 0)) return { keep: stored.length, from: 0, anchor: anchorAt(read, 0, stored.length) }
  let { keep, from } = plain
  for (let index = from; index < read.length; index++) {
    const found = stored.indexOf(read[index] ?? '', keep)
    if (found >= 0) [keep, from] = [found + 1, index + 1]
    else if (!isPlace(index)) return from === plain.from ? plain : { keep, from, anchor: anchorAt(read, from, keep) }
  }
  return holdAll(comparison)
}

/** What to do to the store so that it holds the transcript. Where the file only grew, this costs what is new. */
export function align(comparison: Comparison): Plan {
  const { read, stored, agreed, anchor, change } = comparison
  if (change === 'replaced') {
    const plan = planFrom(START, comparison, agreed)
    return plan.from === read.length ? { ...plan, keep: stored.length } : plan
  }
  if (change === 'cut' || read[anchor.read - 1] !== anchor.last) return realign(comparison)
  // A file that is being written over may be caught short, and then comes back with what the store has.
  const isRegrowing = anchor.stored === stored.length && !isAllNew(comparison, anchor.read)
  return isRegrowing ? realign(comparison) : planFrom(anchor, comparison, agreed)
}
