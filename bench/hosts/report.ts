export async function reportHosts(): Promise<void> {}
