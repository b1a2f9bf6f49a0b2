import { control } from './control.js';
import { crash } from './crash.js';
import { overlap } from './overlap.js';
import { stop } from './stop.js';

export const BATCH_DRILLS = [control, overlap, stop, crash] as const;
