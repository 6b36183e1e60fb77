import type { Dice } from './dice.js'

const NOUNS = (
  'account address basket batch booking cache carrier channel coupon customer deadline depot draft export invoice ' +
  'label ledger limit locale margin member order parcel payment period quote rate receipt refund region report route ' +
  'schedule session shelf stock supplier tariff ticket total'
).split(' ')
const VERBS = 'apply build check collect format load merge parse resolve round save send split update'.split(' ')
const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1)

export const noun = (dice: Dice): string => dice.pick(NOUNS)
export const verb = (dice: Dice): string => dice.pick(VERBS)
export const symbol = (dice: Dice): string => verb(dice) + capitalised(noun(dice))
export const sourcePath = (dice: Dice): string => `src/${dice.pick(NOUNS.slice(0, 6))}/${noun(dice)}.ts`

export const codeLine = (dice: Dice): string =>
  dice.pick([
    () => `import { ${symbol(dice)} } from './${noun(dice)}.js'`,
    () => `export async function ${symbol(dice)}(${noun(dice)}: ${capitalised(noun(dice))}) {`,
    () => `  const ${noun(dice)} = await ${symbol(dice)}(${noun(dice)}.id, ${dice.between(1, 500)})`,
    () => `  if (!${noun(dice)}.${noun(dice)}) throw new Error("Cannot ${verb(dice)} the ${noun(dice)}")`,
    () => `  // The ${noun(dice)} may change before we ${verb(dice)} the ${noun(dice)}.`,
    () => `  return ${noun(dice)}s.map((each) => ${symbol(dice)}(each.${noun(dice)}))`,
    () => '}',
  ])()

export const logLine = (dice: Dice): string =>
  `2025-03-14T09:${dice.between(10, 59)}:${dice.between(10, 59)}Z ${dice.pick(['INFO', 'INFO', 'DEBUG', 'WARN'])} ` +
  `${symbol(dice)} request=${dice.hex(12)} took=${dice.between(2, 900)}ms`

const sentence = (dice: Dice): string =>
  dice.pick([
    () => `The ${noun(dice)} depends on the ${noun(dice)}, so it is best to ${verb(dice)} that one first.`,
    () => `It turns out that ${dice.between(2, 90)} of the ${noun(dice)}s have no ${noun(dice)} at all.`,
    () => `One way is to ${verb(dice)} each ${noun(dice)} by itself and compare it with the ${noun(dice)}.`,
    () => `The difference comes from the ${noun(dice)}, which was counted twice in the last ${noun(dice)}.`,
    () => `That leaves the ${noun(dice)} as it was, while the ${noun(dice)} now follows the ${noun(dice)}.`,
    () => `In most cases a ${noun(dice)} is enough, though a large ${noun(dice)} takes longer to ${verb(dice)}.`,
  ])()

export const prose = (dice: Dice, least: number, most: number): string =>
  dice.several(least, most, () => sentence(dice)).join(' ')
