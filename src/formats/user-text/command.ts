import { type Draft, human } from '../draft.js'
import { tagText } from './tags.js'

export const command = (name: string, args: string): Draft<'human'> => ({
  ...human('command', args.trim()),
  command: name,
})

/** A slash command as Claude Code records and sends it. */
export function readCommand(text: string): Draft<'human'> | undefined {
  // The desktop app's button: the human picked this request, though they did not word it.
  const button = text.startsWith('<create-pr-command>') ? tagText(text, 'create-pr-command') : undefined
  if (button !== undefined) return command('/create-pr', button)
  if (!text.startsWith('<command-name>') && !text.startsWith('<command-message>')) return undefined
  const name = tagText(text, 'command-name') ?? tagText(text, 'command-message')
  return name === undefined ? undefined : command(name.trim(), tagText(text, 'command-args') ?? '')
}

export const writeCommand = (name: string, args: string): string =>
  `<command-name>${name}</command-name>\n<command-args>${args}</command-args>`

/** A slash command as the human typed it. A path such as `/etc/hosts` is not one. */
export function readTypedCommand(text: string): Draft<'human'> | undefined {
  const name = /^\/[\w:-]{1,80}(?=\s|$)/.exec(text)?.[0]
  return name === undefined ? undefined : command(name, text.slice(name.length))
}
