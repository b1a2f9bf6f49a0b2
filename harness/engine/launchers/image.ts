import * as z from 'zod';
import { section } from '../../core/config/objects.js';
import { oneOf, text, textLike } from '../../core/config/scalars.js';
import { ENGINES, type ImagePlan, type Launcher, type Program } from '../../core/world/launcher.js';

/** It cannot start with a dash, so the engine never takes a name for an option. */
const imageName = textLike(/^[A-Za-z0-9][\w.:/@-]{0,511}$/, "an image's name, such as shop/api:1.4");

const schema = z
  .union([
    imageName,
    section({
      name: imageName,
      args: z.array(text).optional().describe("In place of the image's CMD."),
      engine: oneOf(ENGINES).optional().describe('By default, the first of the two that has the image.'),
    }),
  ])
  .describe('An image to run as a container, with its own entrypoint and STOPSIGNAL.');

/** `argv` is what follows the image's name on the engine's command line. */
export const image: Launcher<z.output<typeof schema>, ImagePlan> = {
  schema,
  plan: (settings) =>
    typeof settings === 'string' ? { name: settings, args: [] } : { ...settings, args: settings.args ?? [] },
  argv: ({ args }, host) => host.argvOf(args),
};

export const imageOf = (program: Program): ImagePlan | undefined => program.image as ImagePlan | undefined;
