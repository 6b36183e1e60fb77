/** The promise's outcome, or an error once the time is up. */
export function within<Result>(milliseconds: number, promise: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, milliseconds, new Error(`It gave no answer in ${milliseconds / 1000} s.`))
    promise.then(resolve, reject).finally(() => clearTimeout(timer))
  })
}
