/** Finds the engine of each image that a run uses. */

import { problemAt } from '../../core/config/problems.js';
import { BadInputError, type Problem } from '../../core/primitives/bad-input.js';
import type { Engine, ImagePlan } from '../../core/world/launcher.js';
import { programsOf, type WorldSpec } from '../../core/world/spec.js';
import { imageOf } from '../../engine/launchers/image.js';
import { findImage } from '../os/find-image.js';
import { MissingProgramError } from './missing-program.js';

export function enginesFor(spec: WorldSpec): Map<ImagePlan, Engine> {
  const engines = new Map<ImagePlan, Engine>();
  for (const { path, program } of programsOf(spec)) {
    const image = imageOf(program);
    const problem = (message: string): Problem => problemAt(spec, [...path, 'image'], message);
    if (image) engines.set(image, engineFor(image, problem));
  }
  return engines;
}

function engineFor(image: ImagePlan, problem: (message: string) => Problem): Engine {
  const found = findImage(image);
  if (found.engine && found.whyUnfit)
    throw new MissingProgramError(
      problem(
        `cannot be reached, since ${found.whyUnfit}. Upgrade to Docker 29.5, or use root's Docker, or podman with image.engine.`,
      ),
    );
  if (found.engine) return found.engine;
  const [engine] = found.running;
  if (engine)
    throw new BadInputError(
      problem(
        `"${image.name}" is not among the images of ${found.running.join(' or ')}, and nothing is pulled. ` +
          `Check the name, build the image, or run: ${engine} pull ${image.name}`,
      ),
    );
  const wanted = image.engine ?? 'docker or podman';
  throw new MissingProgramError(
    problem(
      found.said
        ? `needs ${wanted}, and no engine answers: "${found.said}". Start one.`
        : `needs ${wanted}, which is not installed. Install the package ${image.engine ?? 'podman'}.`,
    ),
  );
}
