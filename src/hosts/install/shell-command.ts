/** A command line for a host that runs it through a shell. No word is expanded or split. */
export function shellCommand(words: readonly string[], shell: 'posix' | 'powershell' = 'posix'): string {
  if (shell === 'powershell') return `& ${words.map((word) => `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`).join(' ')}`
  return words.map((word) => (/^[\w/.:@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ')
}
