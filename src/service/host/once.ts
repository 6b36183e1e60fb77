import { randomUUID } from 'node:crypto'
import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { dataFolder, fileNameOf, PRIVATE_FILE, privateFolder, sessionsFolder } from '../home.js'
import { HOST_FILES } from './outbox.js'
import { shortHash } from './session-ref.js'

/** True the first time that any process asks with this key in this conversation. Only a digest of it is kept. */
export function isFirstTime(id: string, key: string): boolean {
  const file = join(privateFolder(join(sessionsFolder(dataFolder()), fileNameOf(id))), HOST_FILES.told)
  const start = `\n${shortHash(key)} `
  if (existsSync(file) && readFileSync(file, 'utf8').includes(start)) return false
  const claim = start + randomUUID()
  appendFileSync(file, claim, { mode: PRIVATE_FILE })
  // Of two that claim at once, the one whose line came first wins.
  const claims = readFileSync(file, 'utf8')
  return claims.startsWith(claim, claims.indexOf(start))
}
