import type { WorldSpec } from '../../core/world/spec.js';
import type { JudgedExperiment } from '../../judge/judged-experiment.js';
import type { KINDS } from '../index.js';
import type { CheckSection } from '../shared/check-section.js';
import type { Imported } from './imported.js';
import type { AnyKind, KindName } from './names.js';

/** A checked experiment. */
export type Experiment<Name extends KindName = KindName> = { [Each in Name]: ExperimentOf<Each> }[Name];

type Plans<Name extends KindName> = (typeof KINDS)[Name]['plan'];

interface ExperimentOf<Name extends KindName> extends Omit<JudgedExperiment, 'settings'> {
  readonly kind: Name;
  readonly definition: AnyKind;
  /** What `supervisor.from` gave. */
  readonly imported?: Imported;
  /** Absent for a drill of `check`, and for an experiment given as an object. */
  readonly file?: string;
  /** The folder that relative paths and commands start from. */
  readonly dir: string;
  readonly settings: Parameters<Plans<Name>>[0];
  /** The `check:` section, which is not among the settings. */
  readonly check?: CheckSection;
  /** The settings as a run uses them, with units turned into numbers. */
  readonly plan: ReturnType<Plans<Name>>;
}

/** Undefined for a model. */
export function worldSpecOf({ definition, plan, settings, dir, placeOf, secrets }: Experiment): WorldSpec | undefined {
  return definition.needs && { ...definition.needs(plan, settings), dir, placeOf, secrets };
}
