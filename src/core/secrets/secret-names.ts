/**
 * What a name says of its value. A `password` can be any word, a `key` is anything but words, and `maybe` is a secret
 * only when it looks generated.
 */
export type NameKind = 'password' | 'key' | 'maybe'

/** The last word of a name that may hold a secret, and any qualifier after it. */
export const NAME_ENDING =
  /(?:pass(?:word|wd|phrase|code)?|pwd|secret|token|key|credentials?|auth|sig(?:nature)?|sessionid)(?:[_-]?(?:\d{1,2}|value|base|b64|prod|production|live|staging|dev|test|old|new))?/

const QUALIFIER = /_(?:\d+|value|base|b64|prod|production|live|staging|dev|test|old|new)$/
const PASSWORD =
  /pass(?:word|wd|phrase|code)$|_pwd$|(?:^|_)(?:db|user|admin|root|smtp|mail|redis|mysql|pg|ftp|auth|default|require)_?pass$/
const KEY =
  /secret$|token$|(?:^|_)credentials?$|(?:api|access|secret|private|signing|encryption|master|license|auth|app|account|subscription|role|admin)_?key$/
const NOT_A_SECRET =
  /(?:^|_)(?:public|pub|publishable|cache|idempotency|partition|primary|foreign|sort|ssh|host|object|s3|storage)_?key$|(?:^|_)(?:next|prev|page|continuation|sync|cancel|cancellation|eos|bos|pad|unk|stop|start|end|first|last|max|design|per)_?token$|^(?:is|has|show|use|require|allow|needs?)_|^(?:old)?pwd$|[a-z]pass$/
const MAYBE = /(?:^|_)(?:key|auth|sig|signature|pass|sessionid)$/

export function kindOfName(name: string): NameKind | undefined {
  const words = name
    .replace(/([a-z])([A-Z\d])/g, '$1_$2')
    .replaceAll('-', '_')
    .toLowerCase()
    .replace(QUALIFIER, '')
  if (PASSWORD.test(words) || /^(?:[A-Z\d]+_)+PASS$|^(?:SSHPASS|Pwd|pwd)$/.test(name)) return 'password'
  if (NOT_A_SECRET.test(words)) return undefined
  return KEY.test(words) ? 'key' : MAYBE.test(words) ? 'maybe' : undefined
}
