/** What code runs may keep through `labDo`: bytes in one store and in all, and the stores that one run may name. */
export const STORE_LIMITS = { bytesEach: 50_000_000, bytesInAll: 200_000_000, namesPerRun: 200 } as const;
