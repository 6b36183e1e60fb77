export async function buildHooks(): Promise<void> {}
