export function textTokens(text: string): number {
  return Math.ceil(text.length / 3.5)
}
