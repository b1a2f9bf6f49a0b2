import type { Experiment } from '../../../kinds/experiment/experiment.js';
import type { Subject } from '../subject.js';
import { batch } from './batch/index.js';
import { jobs } from './jobs/index.js';
import { server } from './server/index.js';

/** What `check` drills, under the kind of its experiments. */
export const SUBJECTS: Partial<Record<Experiment['kind'], Subject>> = { http: server, jobs, batch };
