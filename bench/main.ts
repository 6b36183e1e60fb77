import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { program } from 'commander'
import { reportRetention } from './retention/report.js'
import { reportSpeed } from './speed/report.js'

program
  .name('npm run bench --')
  .usage('[retention|speed|watch|store] [FOLDER] [--slow]')
  .description('Measures the built Threadkeep beside its peers. With FOLDER, retention is on the conversations in it.')
  .option('--slow', 'also time the quadratic peers at 2M tokens, which takes minutes')
  .allowExcessArguments()
  .showHelpAfterError()
  .parse()

const words = [...program.args]
const only = ['retention', 'speed', 'watch', 'store'].includes(words[0] ?? '') ? words.shift() : undefined
// npm runs a script in the package's folder, not where the command was typed.
const [folder, ...extra] = words.map((word) => resolve(process.env.INIT_CWD ?? '.', word))
if (extra.length > 0) program.error('Give at most one part and one folder.')
if (folder && only && only !== 'retention')
  program.error('That is measured on generated histories, so it takes no folder.')
if (folder && !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) program.error(`${folder} is not a folder.`)

if (!only || only === 'retention') await reportRetention(folder)
if (!only || only === 'speed') await reportSpeed(program.opts().slow === true)
if (only === 'watch') await (await import('./watch/report.js')).reportWatch()
if (only === 'store') await (await import('./store/report.js')).reportStore()
