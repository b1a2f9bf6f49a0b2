import { mayHoldData } from './trace/footprint.js';

const LOG = /\.(log|out|err)(\.[\w-]+)?$|\/logs?(\/|$)/;

/** Whether a change to this file could matter to a later start. */
export const mayBeState = (path: string): boolean => mayHoldData(path) && !LOG.test(path);
