const REFERENCE =
  /^(?:\\?\$[{(]|\\?\$(?:[A-Z_][A-Z\d_]*|[A-Za-z_]+|\d)(?![\w$!@#%^&*])|\$env:|%\w+%|%[sdvq(]|#?\{|[<[(…]|\.\.\.|@[\w./-]+\.\w+$|!(?:Ref|Sub|secret|vault)\b|(?:process|os|import\.meta|Deno|secrets|env|vars?)[.:]|ENV\[)/
const STAND_IN =
  /^(?:[\W_]+|(?:\w{1,8}[-_]){0,3}(?:x{3,8}|\*{3,}|•+)|.{0,16}(?:\.\.\.|…)|your[-_ ].*|.*[-_]here|redacted|placeholder|todo|tbd)$/i
const LOCATION = /^(?:(?:~|\.{1,2})\/|\/[a-z_.-]+(?:\/|$)|\/Users\/|[A-Za-z]:\\|[a-z][a-z\d+]*:\/\/|arn:)/
const FILE = /^[\w./-]+\.(?:[cm]?[jt]sx?|json|ya?ml|toml|env|txt|md|pem|key|py|go|rs|rb|sh|conf|ini|sql)(?::\d+)*$/
const VARIABLE_NAME = /^_*[A-Z]+\d?(?:_[A-Z]+\d{0,2})+_*$/
const KEYWORD =
  wordPattern(`true false null nil none undefined yes no on off string str number int bool boolean any unknown
  never void bytes text varchar object required optional include omit same-origin inherit read write default empty unset`)
const TECHNICAL_TERM =
  /^(?:(?:sha|md|base|utf|aes|rsa|[hre]s|argon|pbkdf|oauth|ed|u?int|[ui]|s|x|ipv|v|pkcs|k8s)[-#]?\d[\d.]*(?:id)?(?:[-_]?[a-z]{3,10})?|\d[\d.,_]*\+?-?[a-z]{1,10}|\d{4}-\d\d-\d\d.*)$/i
const WORD = /[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])/g

/** A pattern for any one of the words, which are set apart by white space. */
export function wordPattern(words: string): RegExp {
  return new RegExp(`^(?:${words.trim().split(/\s+/).join('|')})$`, 'i')
}

/** Whether `value` points at a secret or stands in for one: `$TOKEN`, `<key>`, `***`, a path, a type. */
export function standsForSecret(value: string): boolean {
  return [REFERENCE, STAND_IN, LOCATION, FILE, VARIABLE_NAME, KEYWORD].some((pattern) => pattern.test(value))
}

/** Whether `value` is long and reads like neither words nor a number. */
export function looksGenerated(value: string): boolean {
  if (value.length < 16 || !/^[\w+/=.~%:|-]+$/.test(value) || !/[A-Za-z\d]{10}/.test(value)) return false
  const inWords = (value.match(WORD) ?? []).reduce((sum, word) => sum + (word.length > 3 ? word.length : 0), 0)
  return inWords < 0.6 * value.length && /[a-z]/i.test(value) && /\d|(?:[a-z][A-Z].*){4}/.test(value)
}

/** Whether `value` mixes letters with digits or signs, as a password does and a word does not. */
export function looksMadeUp(value: string): boolean {
  return value.length >= 5 && /[a-z]/i.test(value) && /\d|[!@#$%^&*]./.test(value) && !TECHNICAL_TERM.test(value)
}

/** Whether `value` is a commit hash, a digest or a UUID, which only a secret's name makes a secret. */
export function looksLikeId(value: string): boolean {
  return /^(?:[\da-f]+|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/i.test(value)
}
