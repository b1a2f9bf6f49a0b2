import { SERVICE_LATE } from '../../shared/services/drills.js';
import { forEachService } from '../../shared/services/for-each-service.js';
import type { ServerDrill } from '../server-drill.js';
import { SERVICE_WORK } from './shared/service-work.js';

export const serviceLate: ServerDrill = forEachService(SERVICE_LATE, SERVICE_WORK);
