/** Messages travel in groups, so one event names many. An id counts from 1, in the order of sending. */
export interface QueueEvents {
  'messages-sent': {
    readonly firstId: number;
    readonly keys: readonly number[];
    /** Each was also written to a durable copy. */
    readonly copied?: true;
  } & (
    | { readonly site: string }
    /** New messages that stand in for those with these ids. */
    | { readonly again: 'put-back' | 'restored'; readonly origins: readonly number[] }
  );
  /** The site has received the queue's acknowledgement. */
  'messages-accepted': { readonly site: string; readonly count: number; readonly sentMs: number };
  'batch-ended': {
    readonly beganMs: number;
    /** When the consumer had started, and took up the first message. */
    readonly startedMs: number;
    readonly ids: readonly number[];
    /** The ids that succeeded, if not all did. They count as delivered unless the consumer crashed. */
    readonly worked?: readonly number[];
    /** The ids written to the store, in order, if they differ from `worked`. */
    readonly written?: readonly number[];
    readonly crashed?: true;
  };
  'dead-lettered': { readonly ids: readonly number[] };
  expired: { readonly ids: readonly number[] };
  /** At the end: what a reorder buffer still held, and what the consumer's workarounds cost. */
  'store-closed': {
    readonly written: readonly number[];
    readonly stateWrites: number;
    readonly bufferedKeys: number;
    readonly sequenceChecks: number;
  };
  'result-read': { readonly site: string; readonly writtenMs: number; readonly askedMs: number };
}

declare module '../../core/history/events.js' {
  interface EventFields extends QueueEvents {}
}
