export async function buildExtensions(): Promise<void> {}
