export async function reportProxy(): Promise<void> {}
