import type { BaseExperiment } from './base-experiment.js';

export interface CheckTarget {
  /** With an image, in place of its CMD. */
  readonly command: readonly string[];
  readonly image?: string;
  readonly pid1?: true;
  readonly pid1Drill?: true;
  readonly protocol?: string;
  readonly tls?: true;
  readonly serverName?: string;
  readonly clientCert?: string;
  readonly clientKey?: string;
  readonly proto?: readonly string[];
  readonly path: string;
  readonly method: string;
  readonly header?: readonly string[];
  readonly body?: string;
  readonly ready?: string;
  readonly readyTimeout?: string;
  readonly port?: string;
  readonly profile?: string;
  readonly from?: string;
  readonly service?: string;
  readonly signal?: string;
  /** That signal, or else the platform's. */
  readonly stopSignal?: string;
  readonly grace?: string;
  /** That grace, or else the platform's. */
  readonly graceMs?: number;
  readonly stream?: string;
  readonly upgrade?: string;
  readonly message?: string;
  readonly reply?: string;
  readonly routingLag?: string;
  readonly liveness?: string | true;
  readonly effects?: true;
  readonly reload?: string;
  /** From --experiment. The options above are laid over it. */
  readonly base?: BaseExperiment;
  readonly audit?: true;
  /** There is an audit, or an effects file. */
  readonly listsWrites?: true;
  /** Findings that fail nothing. */
  readonly ignore?: readonly string[];
}

/** Part of an experiment, in the keys of its file. */
export type Section = Readonly<Record<string, unknown>>;
