import * as z from 'zod';
import { addIssue, command, section } from '../../core/config/objects.js';
import {
  duration,
  flag,
  integer,
  nonEmptyText,
  oneOf,
  positiveDuration,
  signal,
  text,
  textLike,
} from '../../core/config/scalars.js';
import { isMapping } from '../../core/primitives/key-path.js';
import { checkCommandOrImage, launchersIn, PROGRAM_KEYS } from '../launchers/program.js';
import { restart } from '../supervisor/schema.js';
import { env } from '../supervisor/worker-schema.js';
import { PRESETS, type PresetName } from './presets/index.js';

export const serviceName = textLike(/^[A-Za-z]\w{0,63}$/, 'a name of letters and digits, such as redis');

const presetName = oneOf(Object.keys(PRESETS) as PresetName[]);

const keys = section({
  preset: presetName.optional().describe('A program that exitdrill knows how to run. The other keys override it.'),
  args: z.array(text).optional().describe("Options for the preset's program."),
  command: PROGRAM_KEYS.command,
  image: PROGRAM_KEYS.image,
  env: env.optional().describe("Laid over the worker's."),
  port: integer(1, 65_535).optional().describe('For a program that cannot be told its port. By default a free one.'),
  package: nonEmptyText
    .optional()
    .describe('What provides the program. Where it is missing, the experiment is then skipped.'),
  ready: section({
    port: flag.optional().describe('False for a service that does not listen on its port.'),
    log: nonEmptyText.optional().describe('Text that must appear in its output.'),
    command: command.optional().describe('A command that must exit with 0. It is run again until it does.'),
    timeout: positiveDuration.optional().describe("How long each start may take. By default, the worker's."),
  })
    .optional()
    .describe('What must hold, beside its port accepting a connection.'),
  stop: section({
    signal: signal.prefault('SIGTERM').describe('What asks the service to stop.'),
    grace: duration.prefault('10s').describe('From the signal to SIGKILL.'),
  })
    .optional()
    .describe('How a fault, and the end of the run, stop the service.'),
  restart: restart.optional().describe('What follows an exit that a fault has caused. By default, a restart at once.'),
  recovery: positiveDuration
    .optional()
    .describe('How long requests may still fail once the service is back. By default 5s.'),
}).superRefine((settings, context) => {
  const hasOwnProgram = launchersIn(settings).length > 0;
  if (hasOwnProgram || !settings.preset) checkCommandOrImage(settings, context);
  if (hasOwnProgram && settings.args)
    addIssue(context, "is only for a preset's own program. Put these in the command, or under image.args.", 'args');
});

/** A `stop` section that names no signal keeps the preset's, and not the key's default. */
function withPresetSignal(input: unknown): unknown {
  if (!isMapping(input) || input.stop === undefined) return input;
  const name = presetName.safeParse(input.preset).data;
  const [signal, stop] = [name && PRESETS[name].stopSignal, input.stop ?? {}];
  return signal && isMapping(stop) ? { ...input, stop: { signal, ...stop } } : input;
}

const service = z.preprocess(withPresetSignal, keys);

/** The keys that say what must be there before the worker starts. */
export const serviceKeys = {
  services: z
    .record(serviceName, service)
    .optional()
    .describe('Programs to start first, in order, each on a free port.'),
  prepare: section({ command, timeout: positiveDuration.prefault('1m').describe('How long the command may take.') })
    .optional()
    .describe('Run after the services and before the worker, on every attempt.'),
};

export type ServiceSettings = z.output<typeof service>;
export type ServicesSettings = z.output<z.ZodObject<typeof serviceKeys>>;
