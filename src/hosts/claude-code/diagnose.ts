import { join } from 'node:path'
import { type Fields, fields } from '../../formats/json.js'
import { type Finding, note, problem, type Setup } from '../install/installer.js'
import { readJsonSettings } from '../install/settings-file.js'
import { PLUGIN } from './events.js'

export function managedFolder({ platform }: Setup): string {
  if (platform === 'darwin') return '/Library/Application Support/ClaudeCode'
  return platform === 'win32' ? 'C:\\Program Files\\ClaudeCode' : '/etc/claude-code'
}

const guardOptions = ({ pluginConfigs }: Fields) =>
  fields(fields(fields(pluginConfigs)['cc-plugin-sec-default@builtin']).options)

/** The settings that switch the plugin off, in whole or in part, for a session in `project`. */
export function diagnose({ config, project, managed }: Record<'config' | 'project' | 'managed', string>): Finding[] {
  // The last file that sets a value wins.
  const layers = [
    join(config, 'settings.json'),
    join(project, '.claude', 'settings.json'),
    join(project, '.claude', 'settings.local.json'),
    join(managed, 'managed-settings.json'),
  ].map((file) => ({ file, settings: readJsonSettings(file) }))
  const whereSet = (value: boolean, pick: (settings: Fields) => unknown, among = layers) => {
    const layer = among.findLast(({ settings }) => pick(settings) !== undefined)
    return layer && pick(layer.settings) === value ? [layer.file] : []
  }
  const policy = layers.slice(-1)
  const id = `${PLUGIN}@skills-dir`
  return [
    ...whereSet(true, (settings) => settings.disableAllHooks).map((file) =>
      problem(`"disableAllHooks" in ${file} switches every hook off. Remove it.`),
    ),
    ...whereSet(false, (settings) => fields(settings.enabledPlugins)[id]).map((file) =>
      problem(`The plugin is disabled in ${file}. Run \`claude plugin enable ${id}\`.`),
    ),
    ...whereSet(true, (settings) => settings.allowManagedHooksOnly, policy).map((file) =>
      problem(`"allowManagedHooksOnly" in ${file} switches the plugin's hooks off. Ask your administrator.`),
    ),
    ...whereSet(true, (settings) => guardOptions(settings).allowManagedModsOnly, policy).map((file) =>
      note(
        `"allowManagedModsOnly" in ${file} switches function hooks off, so Threadkeep only repairs Claude Code's own summary.`,
      ),
    ),
  ]
}
