import { join, resolve } from 'node:path'
import { fields, strings } from '../../formats/json.js'
import { loaderSource } from '../extension/loader.js'
import { ownFile } from '../install/edits.js'
import { type Installer, note, problem, type Setup } from '../install/installer.js'
import { observerNote } from '../install/observer-note.js'
import { readJsonSettings } from '../install/settings-file.js'

const WARN = "host.on('session_start', (_, { ui }) => ui.notify(message, 'warning'))"

const folder = ({ env, home }: Setup) =>
  resolve(env.PI_CODING_AGENT_DIR?.replace(/^~(?=[/\\]|$)/, () => home) || join(home, '.pi', 'agent'))

export const piInstaller: Installer = {
  name: 'pi',
  label: 'pi',
  folder,
  edits: (setup) => [
    ownFile(
      join(folder(setup), 'extensions', 'threadkeep.js'),
      'an extension: instant compaction, /compact-now and the threadkeep_* tools',
      loaderSource('pi', setup, WARN),
    ),
  ],
  notes: (setup) => ['Restart pi, or run /reload in it.', observerNote(setup)],
  diagnose(setup) {
    const file = join(folder(setup), 'settings.json')
    const { extensions, compaction } = readJsonSettings(file)
    const off = strings(extensions).find((pattern) => /^[-!](?:.*[/\\])?threadkeep\.js$/.test(pattern))
    return [
      ...(off
        ? [problem(`The extension is switched off by "${off}" in ${file}. Switch it on with \`pi config\`.`)]
        : []),
      ...(fields(compaction).enabled === false ? [note(`Automatic compaction is switched off in ${file}.`)] : []),
    ]
  },
}
