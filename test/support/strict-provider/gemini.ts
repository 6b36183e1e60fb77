import { type Checker, edited, items, type Json, object, sameMembers } from './wire.js'

const parts = (content: Json | undefined) => items(content?.parts)
const callOf = (part: Json) => part.functionCall ?? part.function_call
const responseOf = (part: Json) => part.functionResponse ?? part.function_response
const signatureOf = (part: Json) => part.thoughtSignature ?? part.thought_signature

const names = (content: Json | undefined, pick: (part: Json) => unknown) =>
  parts(content).flatMap((part) => (pick(part) ? [object(pick(part)).name] : []))

export const checkGemini: Checker = (contents, original) => {
  const faults: string[] = []
  const turnStart = contents.findLastIndex(
    (content) => content.role !== 'model' && parts(content).some((part) => !responseOf(part)),
  )
  // A history with no signature at all is taken to come from a model that makes none.
  const signs = (original ?? contents).flatMap(parts).some(signatureOf)
  for (const [index, content] of contents.entries()) {
    const previous = contents[index - 1]
    const firstCall = parts(content).find(callOf)
    if (!['user', 'model', undefined].includes(content.role as string)) faults.push(`role: unknown at ${index}`)
    if (parts(content).length === 0) faults.push(`parts: empty at ${index}`)
    if (signs && firstCall && index > turnStart && !signatureOf(firstCall))
      faults.push(`G1: call without its signature at ${index}`)
    if (!sameMembers(names(previous, callOf), names(content, responseOf)))
      faults.push(`G5: responses do not match the calls at ${index}`)
    if (firstCall && (!previous || previous.role === 'model')) faults.push(`G6: misplaced call turn at ${index}`)
  }
  if (names(contents.at(-1), callOf).length > 0) faults.push('G5: the last calls have no responses')
  const signedBy = (content: Json) => parts(content).map(signatureOf).find(Boolean)
  return [
    ...faults,
    ...edited(contents, original ?? [], signedBy).map((key) => `G3: the turn signed ${key} was modified`),
  ]
}
