/** Every size and count that Molt refuses past. The docs list each on the page of its topic. */
export const LIMITS = {
  requestBytes: 8_000_000,
  sourceChars: 200_000,
  promptChars: 50_000,
  /** Over a thousand lines. The faults of a build padded far past this would exhaust the referee's memory. */
  buildNodes: 10_000,
  workspaceFiles: 100,
  workspaceBytes: 4_000_000,
  fixtures: 2_000,
  attempts: 20,
  valueDepth: 100,
  /** Characters and elements in the result of one call. */
  valueSize: 1_000_000,
  /** Keys and values in a file, apart from those in lists and objects that are written as JSON. */
  fileValues: 500_000,
  /** In a table of fixtures. */
  columns: 200,
  guestMemoryMb: 128,
  guestOutputBytes: 32_000_000,
  logChars: 10_000,
  /** Steps in a code run, times that it may be repeated, and the two multiplied. */
  steps: 50,
  repetitions: 200,
  repeatedSteps: 1_000,
  /** Characters in the outputs of a code run's steps together. */
  codeOutputChars: 5_000_000,
  /** A step and its children together. Cloudflare lets one request have four isolates at a time. */
  spawnDepth: 3,
  spawns: 64,
  hostCalls: 5_000,
  checks: 1_000,
  /** Processor time for one call on a guests' SQL store. */
  guestSqlMs: 3_000,
  /** What code runs may keep through `labDo`: in one store, in all, and the stores that one run may name. */
  guestStoreBytes: 50_000_000,
  guestStoresBytes: 200_000_000,
  guestStoresPerRun: 200,
  /** Keys that one request may load into the guests' key-value store. */
  guestKeysPerLoad: 1_000,
  /** Sources in one `verify` call, and in all of a run's calls together. */
  candidatesPerBatch: 500,
  candidatesPerRun: 12_000,
  /** Times that one turn may run `molt-verify` on a function. */
  verifyCommands: 200,
  /** Agent output kept in a run's event log. */
  transcriptChars: 4_000_000,
  /** In one repository task: repositories, one's packed history, and one's patch. */
  taskRepos: 10,
  repoBytes: 2_000_000_000,
  patchBytes: 2_000_000,
  /** Runs that may wait for a place, unless MOLT_QUEUE_LENGTH says otherwise. */
  queue: 10_000,
  suiteScenarios: 5_000,
  suiteContenders: 20,
  suiteRepeats: 100,
  suiteRuns: 20_000,
  /** Times that a run may be interrupted before it ends as ERROR. */
  interruptions: 3,
} as const;
