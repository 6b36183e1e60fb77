import { readGeminiPart } from '../../dialects/gemini-parts.js'
import { type Part, partsText, textPart } from '../../dialects/part.js'
import { agent, call, type Draft, host, human } from '../../draft.js'
import { type Fields, fields, objects, parseJson, string } from '../../json.js'
import { readTypedCommand } from '../../user-text/command.js'
import { userDrafts } from '../../user-text/user-drafts.js'
import { answer } from '../answer.js'
import { interrupt, result } from '../drafts.js'

/** What the host makes the model say after a summary. */
const ACKNOWLEDGEMENT = 'Got it. Thanks for the additional context!'
const PLAN_FEEDBACK = 'Plan rejected. User feedback: '

const geminiParts = (content: unknown): Part[] =>
  [content ?? []].flat().map((part) => (typeof part === 'string' ? textPart(part) : readGeminiPart(fields(part))))

export function messageDrafts(message: Fields): Draft[] {
  const parts = geminiParts(message.content)
  if (message.type === 'user') return [...parts.flatMap(wireDrafts), ...promptDrafts(parts, message.displayContent)]
  if (message.type !== 'gemini') return partsText(parts) === 'Request cancelled.' ? [interrupt()] : []
  const tools = objects(message.toolCalls)
  const calls = tools.map(({ id, name, args }) => call(string(id) ?? '', string(name) ?? '', args))
  return [
    ...parts.flatMap((part) => (part.type === 'text' && part.text !== ACKNOWLEDGEMENT ? agent(part.text) : [])),
    ...(tools.length > 0 ? calls : parts.flatMap(wireDrafts)),
    ...calls.flatMap((made, index) => resultDrafts(made, fields(tools[index]))),
  ]
}

/** Newer versions also record calls and results as the parts that were sent. */
function wireDrafts(part: Part): Draft[] {
  if (part.type === 'call') return [call(part.id ?? part.name, part.name, part.input)]
  if (part.type !== 'result') return []
  return [result(part.callId ?? part.name ?? '', partsText(part.content), { outcome: part.outcome ?? 'ok' })]
}

/** Where the host expanded a command or a file name, `displayContent` is what the human typed. */
function promptDrafts(parts: readonly Part[], displayContent: unknown): Draft[] {
  // What comes with a result is the tool's.
  if (parts.some(({ type }) => type === 'result')) return []
  const typed = partsText(geminiParts(displayContent))
  const command = readTypedCommand(typed || partsText(parts))
  if (command) return typed ? [command, host('instructions', partsText(parts))] : [command]
  return userDrafts(typed ? [textPart(typed), ...parts.filter(({ type }) => type === 'attachment')] : parts, 'prompt')
}

export function resultDrafts({ id, name, input }: Draft<'call'>, { result: content, status }: Fields): Draft[] {
  const parts = geminiParts(content)
  if (parts.length === 0) return []
  const text = partsText(parts)
  if (status === 'cancelled')
    return [result(id, text, { outcome: text.includes('User denied') ? 'rejected' : 'failed' })]
  if (name === 'exit_plan_mode' && text.startsWith('Plan rejected.')) {
    const [feedback] = text.startsWith(PLAN_FEEDBACK)
      ? text.slice(PLAN_FEEDBACK.length).split('\n\nThe plan is stored at', 1)
      : []
    return [result(id, text, { outcome: 'rejected' }), ...(feedback ? [human('feedback', feedback.trim())] : [])]
  }
  if (status === 'error') return [result(id, text, { outcome: 'failed' })]
  // A command that exits with an error is still a `success`, so there the text has to tell.
  const done = result(id, text, name === 'run_shell_command' ? {} : { outcome: 'ok' })
  if (name === 'exit_plan_mode' && text.startsWith('Plan approved')) return [done, host('plan', text)]
  if (name !== 'ask_user') return [done]
  const answers = fields(fields(parseJson(text)).answers)
  return [done, ...objects(input.questions).flatMap((asked, index) => answer(asked, [string(answers[index])]))]
}
