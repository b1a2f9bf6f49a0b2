import * as z from 'zod';
import { headerName, headerValue } from '../../core/config/headers.js';
import { LIMITS } from '../../core/config/limits.js';
import { addIssue, fromEnv, section, variableName } from '../../core/config/objects.js';
import { flag, integer, nonEmptyText, oneOf, positiveDuration, text, urlPath } from '../../core/config/scalars.js';
import { STEP_SOURCES } from '../../core/world/steps.js';
import { checkOneLauncher, launchersIn, PROGRAM_KEYS } from '../launchers/program.js';
import { checkProtocol, grpcProbe, protocolKeys } from './protocol-settings.js';

export const probeHeaders = z.record(headerName, headerValue).optional().describe('Sent with each probe.');

export const ready = section({
  http: urlPath.optional().describe('A path that must answer with a status from 200 to 399.'),
  grpc: grpcProbe,
  headers: probeHeaders,
  log: nonEmptyText.optional().describe('Text that must appear in the output.'),
  timeout: positiveDuration.prefault('30s').describe('How long load waits for the worker.'),
});

export const env = z.record(variableName, z.union([text, fromEnv]));

/** The port that a variable's value names, if it names one. */
export function portIn(value: unknown): number | undefined {
  return typeof value === 'string' && /^[1-9]\d*$/.test(value) && Number(value) <= 65_535 ? Number(value) : undefined;
}

export const processKeys = {
  pid1: flag
    .optional()
    .describe("Run a command as PID 1 of its own namespace. For an image, false puts the engine's init before it."),
  cwd: nonEmptyText.optional().describe("The working folder, from the experiment's folder."),
  data: nonEmptyText
    .refine(
      (path) => !path.includes('{dir}') || /^\{dir\}(\/(?!\.\.(\/|$)|\.exitdrill-)[^/{]*)*$/.test(path),
      'must be {dir}, a folder inside it such as {dir}/data, or a path without {dir}.',
    )
    .optional()
    .describe('The folder in which it keeps its files. By default {dir}. Each run works on a copy of any other.'),
  env: env.optional().describe('Added to the inherited environment.'),
  replicas: integer(1, LIMITS.replicas).prefault(1).describe('How many workers run at once.'),
  requires: z
    .record(nonEmptyText, nonEmptyText)
    .optional()
    .describe('Programs that it needs, each with its package. Without one, it is skipped.'),
  steps: z
    .array(oneOf(STEP_SOURCES))
    .optional()
    .describe('Record its exchanges with the services, or its changes to files, as events.'),
  port: integer(1, 65_535).optional().describe('The port that the worker listens on. By default a free one, in PORT.'),
};

export const worker = section({
  ...PROGRAM_KEYS,
  fixture: PROGRAM_KEYS.fixture.describe('The built-in worker.'),
  ...processKeys,
  ...protocolKeys,
  effects: flag
    .prefault(false)
    .describe('Read the lines `done KEY` that it appends to the file named by EXITDRILL_EFFECTS.'),
  ready: ready.prefault({}).describe('What must hold, beside the port accepting a connection, before load starts.'),
}).superRefine((value, context) => {
  if (launchersIn(value).length === 0)
    addIssue(context, 'names nothing to run. Add command: [node, server.js], image: NAME, or fixture: {}.');
  checkOneLauncher(value, (message, key) => addIssue(context, message, key));
  checkProtocol(value, context);
  if (value.fixture && (value.protocol ?? 'http') !== 'http')
    addIssue(context, 'does not apply to the fixture, which speaks only http. Remove it.', 'protocol');
  if (value.env?.PORT === undefined || value.env.PORT === '{port}') return;
  const port = portIn(value.env.PORT);
  const reject = (message: string): void => addIssue(context, message, 'env', 'PORT');
  if (port === undefined)
    reject('is where the load goes, and is not a port. Write a number from 1 to 65535, or remove it.');
  else if ((value.port ?? port) !== port) reject('differs from worker.port. Keep one of the two.');
  else if (value.replicas > 1) reject('is one port, and each replica needs its own. Remove it: exitdrill sets PORT.');
});

export type WorkerSettings = z.output<typeof worker>;
