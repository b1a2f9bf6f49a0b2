/** What a check will run. Bad input is refused here, before anything starts. */

import { problemAt } from '../../core/config/problems.js';
import { valueMasker } from '../../core/config/secrets/mask.js';
import { shownCommand } from '../../core/config/secrets/settings.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { shortDigest } from '../../core/primitives/digest.js';
import { formatList } from '../../core/primitives/format.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import type { Imported } from '../../kinds/experiment/imported.js';
import type { FindingCode } from '../../kinds/experiment/names.js';
import type { GivenOptions } from '../../kinds/shared/check-options.js';
import { checkRunnable } from '../run/worlds.js';
import { nameOfCommand, nameOfExperiment } from './baseline/name.js';
import type { CheckTarget, TargetOptions } from './check-target.js';
import { asExperiment } from './drill-settings.js';
import { prepareToSaveDrills } from './save.js';
import { withSection } from './section.js';
import { type DrillSelection, ignoredCodes, selectDrills } from './selection.js';
import type { Subject } from './subject.js';
import { batch } from './subjects/batch/index.js';
import { SUBJECTS } from './subjects/index.js';
import { server } from './subjects/server/index.js';
import { refuseUnfitOptions } from './unfit-options.js';

export interface CheckRequest extends TargetOptions, Pick<GivenOptions, 'only' | 'skip' | 'accept' | 'save'> {
  /** In place of the command. */
  readonly experiment?: Experiment;
}

export interface CheckPlan extends DrillSelection {
  readonly subject: Subject;
  readonly target: CheckTarget;
  /** What is drilled, for headings and reports. */
  readonly label: string;
  /** Tells a retry from a check of the same program with other options. */
  readonly optionsDigest: string;
  readonly ignore: readonly FindingCode[];
  readonly imported?: Imported;
  readonly saveDir?: string;
  /** Of the file that holds the accepted errors. */
  readonly baselineName: string;
  readonly accept?: true;
}

export const planCheck = (request: CheckRequest): CheckPlan =>
  withSection(request, request.experiment, (options) => {
    const plan = planDrills(options);
    const { subject, target, drills, saveDir } = plan;
    for (const drill of drills)
      checkRunnable('real', asExperiment(subject.build(drill, target, subject.assumedTimings)));
    if (saveDir !== undefined)
      prepareToSaveDrills(
        saveDir,
        drills.map(({ name }) => name),
      );
    return plan;
  });

/** Refuses what is wrong with the experiment's `check:` section, whatever programs this machine has. */
export function validateSection(experiment: Experiment): void {
  withSection({ command: [], experiment }, experiment, planDrills);
}

function planDrills({ only, skip, accept, save: saveDir, experiment, ...options }: CheckRequest): CheckPlan {
  const subject = subjectOf(experiment, options);
  refuseUnfitOptions(subject, options);
  if (options.from === undefined && options.service !== undefined)
    throw new BadInputError({ place: { source: '--service' }, message: 'names a part of a file. Add --from FILE.' });
  const ignore = ignoredCodes(subject.kind, options.ignore);
  const given = subject.targetOf({ ...options, ignore }, experiment);
  const { plan, secrets, imported } = asExperiment(subject.build(subject.drills[0], given, subject.assumedTimings));
  const target = { ...given, stop: 'worker' in plan ? plan.supervisor.stop : undefined };
  const selection = selectDrills(subject.drills, target, { only, skip });
  for (const drill of selection.drills) asExperiment(subject.build(drill, target, subject.assumedTimings));
  return {
    subject,
    target,
    label: experiment?.file ?? experiment?.name ?? shownCommand([given.image ?? [], given.command].flat(), secrets),
    optionsDigest: shortDigest(valueMasker(secrets)(JSON.stringify(options))),
    ...selection,
    notTried: [...selection.notTried, ...(subject.notTried?.(target) ?? [])],
    ignore,
    imported,
    saveDir,
    baselineName: experiment ? nameOfExperiment(experiment) : nameOfCommand(given, secrets),
    accept,
  };
}

function subjectOf(experiment: Experiment | undefined, options: GivenOptions): Subject {
  if (!experiment) return options.batch ? batch : server;
  const subject = SUBJECTS[experiment.kind];
  if (subject) return subject;
  const drilled = formatList(Object.values(SUBJECTS).map(({ noun, kind }) => `${noun} (${kind})`));
  const message = `check has no drills for "kind: ${experiment.kind}", only for ${drilled}. Use \`exitdrill run\`.`;
  throw new BadInputError(problemAt(experiment, ['kind'], message));
}
