/** What the observer has noted. */
export class Observations {}
