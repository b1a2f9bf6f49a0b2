/** Input beyond these is refused before anything starts. docs/reference/experiments.md lists them. */
export const LIMITS = {
  fileBytes: 2 ** 20,
  yamlAliases: 100,
  /** In a platform's file, where every service may use the same nested anchors. */
  importedAliases: 10_000,
  yamlDepth: 64,
  /** In one list or mapping. */
  yamlItems: 2000,
  faults: 200,
  phases: 200,
  /** In one mix. */
  routes: 100,
  loginSteps: 20,
  flowSteps: 100,
  /** That a hunt tries. */
  steps: 500,
  /** In `worker.data`, where that is copied or its changes are recorded. */
  dataBytes: 64 * 2 ** 20,
  dataFiles: 10_000,
  duration: '7d',
  size: '1024GiB',
  rate: '100000/s',
  burst: 100_000,
  requests: 10_000_000,
  items: 1_000_000,
  replicas: 64,
  /** Over a whole run, since each deploy starts a new set. */
  replicasStarted: 256,
  messages: 2_000_000,
  sites: 100,
  modelDuration: '3660d',
  firingsInAYear: 9000,
  includes: 32,
  repeat: 1000,
  sweepPoints: 1000,
  lessonBytes: 16 * 2 ** 20,
} as const;

/** Limits that can be checked only during a run. A run that passes one ends as partial. */
export const RUN_LIMITS = {
  /** Not counting request events, which the load's limits bound. */
  events: 5_000_000,
  effectsBytes: 256 * 2 ** 20,
  /** Of the calls that strace records. A run that needs them for no fault goes on. */
  traceBytes: 256 * 2 ** 20,
  /** Of one stretched attempt, in real time. */
  stretchedMs: 180_000,
} as const;
