import { applyOverrides, type Override } from '../../core/config/overrides.js';
import { parseOrThrow, problemAt } from '../../core/config/problems.js';
import type { YamlSource } from '../../core/config/yaml-source.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { isMapping, type KeyPath, valueAt, writeKeyPath } from '../../core/primitives/key-path.js';
import { SIGNALS, type Signal } from '../../core/primitives/signals.js';
import { image } from '../../engine/launchers/image.js';
import { launchersIn } from '../../engine/launchers/program.js';
import { findImage } from '../../worlds/os/find-image.js';
import { signalName } from './importers/shared/values.js';

const OF_SUPERVISOR = ['supervisor', 'stop', 'signal'];

/**
 * Makes an image's STOPSIGNAL the stop signal of the worker, the service or the deploy's replicas that run the image,
 * unless `isStated` says that the experiment or an imported file has one.
 */
export function withImageSignals(source: YamlSource, isStated: (path: KeyPath) => boolean): YamlSource {
  const services = valueAt(source.value, ['services']);
  const ofServices = Object.keys(isMapping(services) ? services : {}).flatMap((name) => {
    const path = ['services', name, 'stop', 'signal'];
    return isStated(path) ? [] : (ofImage(source, ['services', name], path) ?? []);
  });
  return applyOverrides(source, [...(isStated(OF_SUPERVISOR) ? [] : ofReplicas(source, isStated)), ...ofServices]);
}

/** A deploy gets a setting only where its signal differs from the worker's. */
function ofReplicas(source: YamlSource, isStated: (path: KeyPath) => boolean): Override[] {
  const usual = valueAt(source.value, OF_SUPERVISOR) ?? ('SIGTERM' satisfies Signal);
  const ofWorker = ofImage(source, ['worker'], OF_SUPERVISOR);
  const faults = valueAt(source.value, ['faults']);
  const ofDeploys = (Array.isArray(faults) ? faults : []).flatMap((_, index) => {
    const owner = ['faults', index, 'to'];
    const [to, path] = [valueAt(source.value, owner), [...owner, 'stopSignal']];
    if (!isMapping(to) || launchersIn(to).length === 0 || isStated(path)) return [];
    const own = ofImage(source, owner, path) ?? { path, value: usual, place: source.placeOf(owner) };
    return own.value === (ofWorker?.value ?? usual) ? [] : own;
  });
  return ofWorker ? [ofWorker, ...ofDeploys] : ofDeploys;
}

/** Puts the STOPSIGNAL of the image under `owner` at `path`. An image that cannot be found is left for the run to report. */
function ofImage(source: YamlSource, owner: KeyPath, path: KeyPath): Override | undefined {
  const imagePath = [...owner, 'image'];
  const settings = valueAt(source.value, imagePath);
  if (settings === undefined) return undefined;
  const found = findImage(image.plan(parseOrThrow(source, image.schema, settings, imagePath)));
  const written = found.engine && found.stopSignal;
  if (!written) return undefined;
  const value = SIGNALS.find((name) => name === signalName(written));
  if (value) return { path, value, place: source.placeOf(imagePath) };
  const message = `has STOPSIGNAL ${written}, which exitdrill cannot send. Choose another in ${writeKeyPath(path)}.`;
  throw new BadInputError(problemAt(source, imagePath, message));
}
