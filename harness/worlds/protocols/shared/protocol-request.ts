import type { YamlSource } from '../../../core/config/yaml-source.js';
import type { ProtocolPlan, RequestUse } from '../../../core/world/spec.js';

/** What a protocol is loaded for. Loading throws if a file that the plan names, or a request, cannot be used. */
export interface ProtocolRequest extends ProtocolPlan, Pick<YamlSource, 'placeOf'> {
  /** The folder that the plan's files are found from. */
  readonly cwd: string;
  readonly requests: readonly RequestUse[];
}
