import { join, resolve } from 'node:path'
import { fields } from '../../formats/json.js'
import { loaderSource } from '../extension/loader.js'
import { ownFile } from '../install/edits.js'
import { type Installer, note, problem, type Setup } from '../install/installer.js'
import { observerNote } from '../install/observer-note.js'
import { readJsonSettings } from '../install/settings-file.js'

const WARN =
  "return { 'chat.message': async () => void host.client.tui.showToast({ body: { message, variant: 'warning' } }) }"

const folder = ({ env, home }: Setup) => resolve(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode')

const isOn = (variable = '') => /^(?:1|true)$/i.test(variable)

export const openCodeInstaller: Installer = {
  name: 'opencode',
  label: 'OpenCode',
  folder,
  edits: (setup) => [
    ownFile(
      join(folder(setup), 'plugins', 'threadkeep.js'),
      'a plugin: instant compaction, /compact-now and the threadkeep_* tools',
      loaderSource('opencode', setup, WARN),
    ),
  ],
  notes: (setup) => [
    'Restart OpenCode. Its list of models gains an entry for Threadkeep, which only writes compactions.',
    observerNote(setup),
  ],
  diagnose(setup) {
    const manualOnly = ['opencode.jsonc', 'opencode.json']
      .map((name) => join(folder(setup), name))
      .find((file) => fields(readJsonSettings(file).compaction).auto === false)
    return [
      ...(isOn(setup.env.OPENCODE_PURE) ? [problem('OPENCODE_PURE is set, which switches every plugin off.')] : []),
      ...(manualOnly ? [note(`Automatic compaction is switched off in ${manualOnly}.`)] : []),
    ]
  },
}
