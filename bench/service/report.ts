export async function reportService(): Promise<void> {}
