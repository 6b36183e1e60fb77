export async function reportClients(): Promise<void> {}
