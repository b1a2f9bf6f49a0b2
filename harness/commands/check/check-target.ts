import type { BaseExperiment } from './base-experiment.js';
import type { Pid1Coverage } from './pid1-coverage.js';

export interface CheckTarget {
  /** With an image, in place of its CMD. */
  readonly command: readonly string[];
  readonly image?: string;
  readonly pid1?: true;
  readonly pid1Coverage?: Pid1Coverage;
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
  readonly grace?: string;
  /** The signal and the grace that apply: the options', or else the platform's. */
  readonly stop?: { readonly signal?: string; readonly graceMs?: number };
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
  /** Findings that fail nothing. */
  readonly ignore?: readonly string[];
}

/** Part of an experiment, in the keys of its file. */
export type Section = Readonly<Record<string, unknown>>;
