import type { Command } from 'commander'
import { parseJson } from '../formats/json.js'
import { columns, printJson, printLines } from './print.js'

export function addConfigCommand(program: Command): void {
  program
    .command('config')
    .description('show or change the settings')
    .argument('[key]', 'a setting; without it, all are listed')
    .argument(
      '[value...]',
      'a number, a word or JSON, or for requiredChecks each command in quotes; "default" unsets it',
    )
    .action(run)
}

async function run(key: string | undefined, words: string[]): Promise<void> {
  const { readSettings, SETTING_NAMES, settingName, writeSetting } = await import('../service/settings.js')
  if (key === undefined) {
    const settings = readSettings()
    return printLines(columns(SETTING_NAMES.map((name) => [name, JSON.stringify(settings[name]) ?? 'default'])))
  }
  if (words.length > 0) return writeSetting(key, valueIn(key, words))
  const value = readSettings()[settingName(key)]
  return value === undefined ? printLines(['default']) : printJson(value)
}

function valueIn(key: string, words: string[]): unknown {
  const text = words.join(' ')
  if (text === 'default') return undefined
  const parsed = parseJson(text)
  return key === 'requiredChecks' && !Array.isArray(parsed) ? words : (parsed ?? text)
}
