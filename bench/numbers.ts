export const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0)

export const median = (numbers: readonly number[]): number =>
  numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)] ?? Number.NaN
