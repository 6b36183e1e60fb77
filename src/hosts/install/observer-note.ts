/** For each host that lends the observer its model. */
export const OBSERVER_NOTE =
  "The observer is on. In long or weighty sessions it calls the session's own model with your login, in the background, which counts towards your usage. To switch it off: `threadkeep config observer false`."
