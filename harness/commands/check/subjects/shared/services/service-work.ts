/** What a subject gives the drills that take a service away. */

import type { History } from '../../../../../core/history/history.js';
import type { Span } from '../../../../../core/primitives/span.js';
import type { ServicesSettings } from '../../../../../engine/services/schema.js';
import type { Recovery } from '../../../../../kinds/shared/process/services/recovery.js';
import type { Run } from '../../../../run/attempt.js';
import type { Section } from '../../../check-target.js';

export interface ServiceTimings {
  /** From the spawn until the worker is ready. */
  readonly startMs: number;
  /** The service may have lost data in its restart, so the drill only cuts the worker off from it. */
  readonly keepsService?: true;
  /** Work waited through a short silence, so the silence lasts until a time limit would have run out. */
  readonly outlastsTimeouts?: true;
  /** The outage used up all the work, so the work comes only once the worker has had its time to recover. */
  readonly workComesLater?: true;
}

export type Services = NonNullable<ServicesSettings['services']>;

/** What such a drill adds, whatever its subject. */
export interface ServiceSpec {
  readonly services: Section;
  readonly supervisor: Section;
  /** With no `when`, the fault is to come while work is under way. */
  readonly fault: Section;
  /** The longest that the fault may keep the work waiting. */
  readonly delaysMs: number;
}

export interface ServiceWork<Target, Timings, Spec> {
  servicesOf(target: Target): Services | undefined;
  /** How long a request or an item takes. */
  workMs(timings: Timings): number;
  spec(ofService: ServiceSpec, timings: Timings, target: Target): Spec;
  recoveries(history: History): readonly Recovery[];
  /** When each request or item was under way. */
  spans(history: History): Iterable<Span>;
  /** Completes "not tried: …", for work that did not need the service. */
  withoutUse(service: string, target: Target): string;
  /** There is only so much work, and an outage can fail all of it. */
  readonly runsOut?: true;
  /** What to do if the outage met no work. */
  readonly advice?: string;
  /** Stand before what the row says of the service. */
  facts?(run: Run): string[];
}
