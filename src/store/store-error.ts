import { InputError } from '../core/input-error.js'

/** A fault of the store's surroundings that a person can put right, such as a full disk. */
export class StoreError extends InputError {}
