/** Every finding about a supervised worker and its requests, under its code. */
export * from '../../shared/process/findings/index.js';

export { backlogReset as 'backlog-reset' } from './backlog-reset.js';
export { backoffCost as 'backoff-cost' } from './backoff-cost.js';
export { closeRace as 'close-race' } from './close-race.js';
export { deployStalled as 'deploy-stalled' } from './deploy-stalled.js';
export { duplicateEffect as 'duplicate-effect' } from './duplicate-effect.js';
export { errorsWhileDraining as 'errors-while-draining' } from './errors-while-draining.js';
export { failsWithoutFault as 'fails-without-fault' } from './fails-without-fault.js';
export { graceTooShort as 'grace-too-short' } from './grace-too-short.js';
export { idleConnectionBlocksExit as 'idle-connection-blocks-exit' } from './idle-connection-blocks-exit.js';
export { inFlightLost as 'in-flight-lost' } from './in-flight-lost.js';
export { keepAliveReset as 'keep-alive-reset' } from './keep-alive-reset.js';
export { livenessStarved as 'liveness-starved' } from './liveness-starved.js';
export { neverExits as 'never-exits' } from './never-exits.js';
export { portNotReusable as 'port-not-reusable' } from './port-not-reusable.js';
export { readyTooEarly as 'ready-too-early' } from './ready-too-early.js';
export { refusedWhileRouted as 'refused-while-routed' } from './refused-while-routed.js';
export { responseTruncated as 'response-truncated' } from './response-truncated.js';
export { secondSignalKills as 'second-signal-kills' } from './second-signal-kills.js';
export { signalNotForwarded as 'signal-not-forwarded' } from './signal-not-forwarded.js';
export { silentEviction as 'silent-eviction' } from './silent-eviction.js';
export { streamBlocksExit as 'stream-blocks-exit' } from './stream-blocks-exit.js';
export { workerHung as 'worker-hung' } from './worker-hung.js';
export { workerReplaced as 'worker-replaced' } from './worker-replaced.js';
