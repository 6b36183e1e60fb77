import type { Draft } from '../../draft.js'
import { fields, objects, parseJson, string, strings } from '../../json.js'
import { answer } from '../answer.js'
import { exitOutcome, result } from '../drafts.js'

/** Codex's header is a few short lines. What follows `Output:` is the command's own, and proves nothing. */
const HEADER_LENGTH = 300
const REJECTION = /^(?:exec command|patch) rejected by user|^(?:exec_command|shell) failed[^\n]*rejected by user/
const FAILURE = /^(?:aborted by user|Script failed|apply_patch verification failed|(?:exec_command|write_stdin) failed)/

/** A tool's output, with the outcome or running job that its header states, and the human's answers. */
export function toolOutputDrafts(
  callId: string,
  text: string,
  call: Draft<'call'> | undefined,
): [Draft<'result'>, ...Draft[]] {
  if (call?.name === 'request_user_input') return [result(callId, text), ...answers(call, text)]
  if (text.startsWith('{"output":')) {
    const { output, metadata } = fields(parseJson(text))
    const outcome = exitOutcome(fields(metadata).exit_code)
    if (outcome && typeof output === 'string') return [result(callId, output, { outcome })]
  }
  const [header = ''] = text.slice(0, HEADER_LENGTH).split('Output:', 1)
  const jobId = /^Process running with session ID (\d+)/m.exec(header)?.[1]
  // `write_stdin` polls a job that another call started.
  if (jobId) return [result(callId, text, call?.name === 'write_stdin' ? {} : { jobId })]
  return [result(callId, text, { outcome: headerOutcome(header) })]
}

function headerOutcome(header: string): Draft<'result'>['outcome'] {
  const code = /^(?:Process exited with code|Exit code:) (-?\d+)/m.exec(header)?.[1]
  if (code) return exitOutcome(Number(code))
  if (REJECTION.test(header)) return 'rejected'
  return FAILURE.test(header) ? 'failed' : undefined
}

function answers({ input }: Draft<'call'>, text: string): Draft[] {
  const byId = fields(fields(parseJson(text)).answers)
  return objects(input.questions).flatMap((asked) => {
    const replies = strings(fields(byId[string(asked.id) ?? '']).answers)
    return answer(
      asked,
      replies.map((reply) => reply.replace(/^user_note: /, '')),
    )
  })
}
