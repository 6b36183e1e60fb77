export interface ModelRequest {
  system: string
  prompt: string
  maxOutputTokens: number
}

/** In tokens. `input` is the part that was neither read from the cache nor written to it. */
export interface Usage {
  input: number
  output: number
  cacheRead?: number
  cacheWrite?: number
}

export interface ModelReply {
  text: string
  /** Estimated where it is not given. */
  usage?: Usage
  isCutOff?: boolean
}

/** A model as the observer needs it. `complete` may throw an error with the HTTP `status`. */
export interface ObserverModel {
  /** Its prices are looked up by this. */
  name: string
  complete(request: ModelRequest, signal: AbortSignal): Promise<ModelReply | string>
}

export type FailureKind =
  'timeout' | 'unauthorized' | 'rate-limit' | 'unavailable' | 'refused' | 'overflow' | 'empty' | 'cut-off' | 'malformed'

export class ModelFailure extends Error {
  override name = 'ModelFailure'

  constructor(
    readonly kind: FailureKind,
    /** What the provider said. */
    readonly detail = '',
    readonly retryAfterMs?: number,
  ) {
    super(detail || kind)
  }
}
