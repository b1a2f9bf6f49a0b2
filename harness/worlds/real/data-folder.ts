/** Where `worker.data` lies. A folder outside `{dir}` is copied, and the run's processes see the copy in its place. */

import { existsSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { problemAt } from '../../core/config/problems.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { programsOf, type WorldSpec } from '../../core/world/spec.js';
import { imageOf } from '../../engine/launchers/image.js';
import { isFolder } from '../os/files.js';
import { mountNamespaceSupport, withBindMount } from '../os/mount-namespace.js';
import type { Launch } from './keeper/messages.js';
import { MissingProgramError } from './missing-program.js';
import { asLatin1, DiskProblem, statsBelow } from './trace/listing.js';

const SCRATCH = '{dir}';
const PATH = ['worker', 'data'];

export interface DataFolder {
  readonly scratchDir: string;
  /** Where the run's data really is: always in the scratch folder. */
  readonly kept: string;
  /** The folder of which that is a copy. */
  readonly original?: string;
}

function outsidePath({ dir, worker: { cwd, data } }: WorldSpec): string | undefined {
  return data.startsWith(SCRATCH) ? undefined : resolve(dir, cwd, data);
}

export function dataFolderOf(spec: WorldSpec, scratchDir: string): DataFolder {
  const outside = outsidePath(spec);
  return outside === undefined
    ? { scratchDir, kept: resolve(scratchDir + spec.worker.data.slice(SCRATCH.length)) }
    : { scratchDir, kept: join(scratchDir, '.exitdrill-data'), original: realpathSync(outside) };
}

export function checkDataFolder(spec: WorldSpec): void {
  const outside = outsidePath(spec);
  if (outside === undefined) return;
  const refuse = (message: string): never => {
    throw new BadInputError(problemAt(spec, PATH, message));
  };
  if (!existsSync(outside)) refuse(`${outside} does not exist. Make the folder. The path starts from worker.cwd.`);
  if (!isFolder(outside)) refuse(`${outside} is a file. Name the folder that holds it.`);
  if (join(realpathSync(tmpdir()), '/').startsWith(join(realpathSync(outside), '/')))
    refuse(
      `${outside} holds the temporary folder, where its copy would go. Name a folder with only the worker's data.`,
    );
  if (programsOf(spec).some(({ path, program }) => path[0] !== 'services' && imageOf(program)))
    refuse('is outside {dir}, and a container cannot be given a copy of it. Use a folder in {dir}.');
  try {
    statsBelow(asLatin1(outside), () => true);
  } catch (error) {
    const { message } = error as Error;
    refuse(
      error instanceof DiskProblem ? `${message.replace('worker.data', outside)}.` : `cannot be read (${message}).`,
    );
  }
  const support = mountNamespaceSupport();
  if ('wrapper' in support) return;
  const message = `is outside {dir}, so each run needs a mount namespace for its copy, which this system does not give: ${support.whyNot}. Allow user namespaces, or have the worker keep its data in {dir}, and copy it there with prepare.`;
  throw new MissingProgramError(problemAt(spec, PATH, message));
}

export async function copyDataFolder(spec: WorldSpec, scratchDir: string): Promise<void> {
  const { kept, original } = dataFolderOf(spec, scratchDir);
  if (original === undefined) return;
  // Node's own copy keeps neither owners nor hard links.
  const { failed, stderr } = await execa('cp', ['-a', '--', original, kept], { reject: false });
  if (failed) throw new BadInputError(problemAt(spec, PATH, `could not be copied (${stderr.split('\n')[0]}).`));
}

export function seeingData(launch: Launch, { kept, original }: DataFolder): Launch {
  if (original === undefined || launch.image) return launch;
  return { ...launch, argv: withBindMount(launch.argv, { from: kept, over: original, cwd: launch.cwd }) };
}
