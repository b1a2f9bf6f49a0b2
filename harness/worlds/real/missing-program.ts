import { BadInputError } from '../../core/primitives/bad-input.js';

/** The experiment is valid, but needs something that this machine lacks. */
export class MissingProgramError extends BadInputError {}
