/** The caller's input or options are at fault. The message is one line that names the cause. */
export class InputError extends Error {
  override name = 'InputError'
}
