/** How a run sees the worker's steps, and stops it at one. A step is an exchange with a service, or a change to a file. */

export const STEP_SOURCES = ['services', 'disk'] as const;
export type StepSource = (typeof STEP_SOURCES)[number];

/** `before`: the step has had no effect. `after`: it has, and the worker does not know that yet. */
export const SIDES = ['before', 'after'] as const;
export type Side = (typeof SIDES)[number];

/** What begins the label of a change to a file. That of an exchange begins with its service's name. */
export const DISK = 'disk';

/** The service of a step such as "db: COMMIT". Undefined for a change to a file. */
export function serviceOfStep(label: string): string | undefined {
  const [name] = label.split(':');
  return name === DISK ? undefined : name;
}

export const sourceOfStep = (label: string): StepSource => (serviceOfStep(label) === undefined ? 'disk' : 'services');

/** A client may send these at any time, and they change nothing. */
const UPKEEP = /^\w+: (PING|INFO|ECHO|QUIT|SELECT|an empty query)$/;
/** A pool may open a connection for any request. */
const OPENING = /^\w+: (connect|log in|prepare .*|AUTH|HELLO|CLIENT)(, .*)?$/;

export const isUpkeep = ({ label }: { readonly label: string }): boolean => UPKEEP.test(label);
export const isOpening = ({ label }: { readonly label: string }): boolean => OPENING.test(label);

export interface Steps {
  /** Only within a listener of a `step` event. Keeps the worker from getting past that side of the step. */
  hold(side: Side, reached: (hold: Hold) => void): void;
  /** Records the steps that have happened, and that are not on record yet. */
  flush(): void;
}

/** One of these ends the hold. */
export interface Hold {
  release(): void;
  /** The step goes no further: its connection is reset. A change to a file is undone by `Disk.rewind`. */
  abandon(): void;
}

/** A step at which the worker is held. */
export interface HeldStep extends Hold {
  readonly label: string;
}

/** What ends the worker, as far as that decides what is left of its files. */
export type Crash = 'kill' | 'power-loss' | 'power-loss-strict';

/** The record of the changes to the worker's data. */
export interface Disk {
  /**
   * To be called when the worker's tree has had SIGKILL. Once it is dead, and before another starts, the data becomes what
   * the crash leaves of it: at the step where the worker is held, or else at its death.
   */
  rewind(crash: Crash, done: (failure?: string) => void): void;
  /** Records `disk-traced`, and no step after that. */
  endWork(): void;
  /** Only while no worker is running. Forgets the record, and begins another with the next worker. */
  recordAnew(): void;
}

/** The worker's connections to its services. */
export interface ServiceConnections {
  /** Resets those that are open, and says how many there were. */
  cut(service: string): number;
  /** Resets each new connection, until the returned function is called. That says how many there were. */
  refuse(service: string): () => number;
  /** Passes on nothing, in old connections or new, until the returned function is called. */
  stall(service: string): () => void;
}
