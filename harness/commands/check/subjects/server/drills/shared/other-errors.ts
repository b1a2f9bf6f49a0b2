import type { FindingCode } from '../../../../../../kinds/experiment/names.js';
import { errorCodesOf } from '../../../../findings-gate.js';

/** The errors to ignore in a drill that speaks only to these. */
export const errorsOtherThan = (...codes: FindingCode[]): FindingCode[] =>
  errorCodesOf('http').filter((code) => !codes.includes(code));
