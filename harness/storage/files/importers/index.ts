import { suggest } from '../../../core/primitives/suggest.js';
import type { ProfileName } from '../../../engine/supervisor/profile.js';
import { fileError, readTextFile } from '../text-file.js';
import { composeServices } from './compose/index.js';
import { dockerfileService } from './dockerfile.js';
import { kubernetesServices } from './kubernetes/index.js';
import { pm2Services } from './pm2.js';
import { ConfigNode } from './shared/config-node.js';
import { readDocuments, withTemplates } from './shared/documents.js';
import type { ImportCandidate } from './shared/import-log.js';
import { supervisordServices } from './supervisord.js';
import { systemdServices } from './systemd/index.js';

const FORMATS =
  'a Kubernetes manifest, a Dockerfile, a Compose file, a systemd unit, a supervisord config or a pm2 file';

export function findService(
  file: string,
  wanted: string | undefined,
): { readonly profile: ProfileName; readonly service: ImportCandidate } {
  if (/\.[cm]?[jt]s$/.test(file))
    throw fileError(
      file,
      'is a program, and a config file is never executed. Save its settings as JSON or YAML, and name that.',
    );
  const [profile, services] = servicesIn(file);
  if (services.length === 0)
    throw fileError(file, `describes no container, service, program or app. Name ${FORMATS} that does.`);

  const exact = services.filter(({ names: [name] }) => name === wanted);
  const [service, ...others] =
    exact.length > 0 ? exact : services.filter(({ names }) => wanted === undefined || names.includes(wanted));
  if (service && others.length === 0) return { profile, service };
  const names = (service ? [service, ...others] : services).map(({ names: [name] }) => name);
  if (!service) throw fileError(file, `has no "${wanted}". ${suggest(wanted ?? '', names)}`);
  throw fileError(
    file,
    `has several to choose from: ${names.join(', ')}. Name one: --service NAME, or from: { file: …, service: NAME }.`,
  );
}

/** Only the first line that is no comment decides, since a string further down may hold a file of any format. */
export function servicesIn(file: string): [ProfileName, ImportCandidate[]] {
  const text = readTextFile(file);
  const [first = ''] = /^[ \t]*[^\s#;].*/m.exec(text) ?? [];
  if (/^\s*(FROM|ARG)\s+[^\s:]/i.test(first)) return ['docker', [dockerfileService(file)]];
  if (/^\s*\[[A-Za-z][^\]]*\]\s*([#;].*)?$/.test(first))
    return /^\s*\[(Service|Unit)\]/m.test(text)
      ? ['systemd', systemdServices(file)]
      : ['supervisord', supervisordServices(file)];

  const documents = readDocuments(file).map((source) => new ConfigNode(source, withTemplates));
  if (documents.some((document) => document.has('apiVersion'))) return ['kubernetes', kubernetesServices(documents)];
  if (documents.some((document) => document.has('services') || document.has('include')))
    return ['docker', composeServices(file)];
  return ['pm2', documents.flatMap(pm2Services)];
}
