/** The provider that Threadkeep's plugin adds to OpenCode. */
export const OWN_PROVIDER = 'threadkeep'

/** Whether a message is Threadkeep's answer to the user, which is no part of the conversation with the agent. */
export const isOwnReply = ({ providerID, summary }: { providerID?: unknown; summary?: unknown }): boolean =>
  providerID === OWN_PROVIDER && summary !== true
