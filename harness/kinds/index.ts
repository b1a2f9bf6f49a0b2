import { batch } from './batch/index.js';
import { http } from './http/index.js';
import { jobs } from './jobs/index.js';
import { queue } from './queue/index.js';
import { schedule } from './schedule/index.js';

/** Every kind of experiment, under its name. */
export const KINDS = { http, jobs, batch, queue, schedule };
