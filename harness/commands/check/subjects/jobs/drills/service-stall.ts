import { SERVICE_STALL } from '../../shared/services/drills.js';
import { forEachService } from '../../shared/services/for-each-service.js';
import type { JobsDrill } from '../build-drill.js';
import { SERVICE_WORK } from './shared/service-work.js';

export const serviceStall: JobsDrill = forEachService(SERVICE_STALL, SERVICE_WORK);
