export const user = (content: string) => ({ role: 'user', content })
export const assistant = (content: string) => ({ role: 'assistant', content })

export const RULE = 'Never refund an order twice.'

const report = (order: number) =>
  `Order ${order} left the depot on time. ${'The carrier scanned the parcel at one more hub along its way. '.repeat(16)}`

/** About 230 tokens a turn. */
export const turns = (count: number, from = 0) =>
  Array.from({ length: count }, (_, at) => [user(`Where is order ${from + at}?`), assistant(report(from + at))]).flat()

/** Fills 75% to 80% of a window of 4,000 tokens, and opens with a rule. */
export const longChat = () => [user(RULE), assistant('Understood.'), ...turns(14)]
