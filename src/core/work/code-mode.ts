import type { Input } from './tools.js'

const STRING = String.raw`"(?:[^"\\]|\\.)*"`
const INNER_CALL = /\btools\.(\w+)\(/
const COMMANDS = new RegExp(String.raw`\bcmd"?: ?(${STRING})`, 'g')
const PATCH = /"\*\*\* Begin Patch(?:[^"\\]|\\.)*"/
const PLAN_STEPS = new RegExp(String.raw`\bstep"?: ?(${STRING}), ?"?status"?: ?"(\w+)"`, 'g')
const MAX_SCRIPT = 100_000

function unquote(literal = '""'): string {
  try {
    return JSON.parse(literal)
  } catch {
    // JavaScript allows escapes that JSON does not.
    return literal.slice(1, -1)
  }
}

/** Codex can call its tools from a script. This finds the call that such a script stands for. */
export function callInScript(source: string): { name: string; input: Input } | undefined {
  const script = source.slice(0, MAX_SCRIPT)
  const name = INNER_CALL.exec(script)?.[1]
  if (!name) return undefined
  if (name === 'apply_patch') return { name, input: { input: unquote(PATCH.exec(script)?.[0]) } }
  if (name === 'update_plan') {
    const plan = [...script.matchAll(PLAN_STEPS)].map(([, step, status]) => ({ step: unquote(step), status }))
    return { name, input: { plan } }
  }
  if (name === 'write_stdin') return { name, input: { session_id: /session_id"?: ?(\d+)/.exec(script)?.[1] } }
  const commands = [...script.matchAll(COMMANDS)].map(([, command]) => unquote(command))
  return commands.length > 0
    ? { name, input: { cmd: commands.join('\n') } }
    : { name: `tools.${name}`, input: { script } }
}
