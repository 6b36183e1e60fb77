import { InputError } from '../../core/input-error.js'

export class NotFoundError extends InputError {}

/** The request is well formed, but contradicts what is stored. */
export class ConflictError extends InputError {}
