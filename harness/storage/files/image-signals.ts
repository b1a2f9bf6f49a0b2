import { applyOverrides, type Override } from '../../core/config/overrides.js';
import { parseOrThrow, problemAt } from '../../core/config/problems.js';
import type { YamlSource } from '../../core/config/yaml-source.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { isMapping, type KeyPath, valueAt, writeKeyPath } from '../../core/primitives/key-path.js';
import { SIGNALS } from '../../core/primitives/signals.js';
import { image } from '../../engine/launchers/image.js';
import { findImage } from '../../worlds/os/find-image.js';
import { signalName } from './importers/shared/values.js';

/**
 * Makes an image's STOPSIGNAL the stop signal of the worker or service that runs it, unless `isStated` says that the
 * experiment or an imported file has one. An image that cannot be found is left for the run to report.
 */
export function withImageSignals(source: YamlSource, isStated: (path: KeyPath) => boolean): YamlSource {
  const services = valueAt(source.value, ['services']);
  const owners = [['worker'], ...Object.keys(isMapping(services) ? services : {}).map((name) => ['services', name])];
  const overrides = owners.flatMap((owner): Override[] => {
    const imagePath = [...owner, 'image'];
    const path = [...(owner[0] === 'worker' ? ['supervisor'] : owner), 'stop', 'signal'];
    const settings = valueAt(source.value, imagePath);
    if (settings === undefined || isStated(path)) return [];
    const found = findImage(image.plan(parseOrThrow(source, image.schema, settings, imagePath)));
    const written = found.engine && found.stopSignal;
    if (!written) return [];
    const value = SIGNALS.find((name) => name === signalName(written));
    if (value) return [{ path, value, place: source.placeOf(imagePath) }];
    const message = `has STOPSIGNAL ${written}, which exitdrill cannot send. Choose another in ${writeKeyPath(path)}.`;
    throw new BadInputError(problemAt(source, imagePath, message));
  });
  return applyOverrides(source, overrides);
}
