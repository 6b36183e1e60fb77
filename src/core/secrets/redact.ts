const KEY = /\b(?:sk-[\w-]{20,}|gh[pousr]_\w{30,}|AKIA[A-Z0-9]{16})/g

/** Replaces each secret in `text` by `[secret]`. */
export function redact(text: string): string {
  return text.replace(KEY, '[secret]')
}
