export const EXIT = { ok: 0, fault: 1, badInput: 2, refused: 3 } as const
