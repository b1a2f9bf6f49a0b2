/** Detects a config file's platform from its content, and finds the service. The file is never executed. */
import JSON5 from 'json5';
import { LIMITS } from '../../config/limits.js';
import { readYamlDocuments } from '../../config/yaml-source.js';
import { BadInputError, type SourceLocation } from '../../primitives/bad-input.js';
import { suggest } from '../../primitives/suggest.js';
import type { ProfileName } from '../../supervisor/profile.js';
import { displayPath, fileError, readTextFile } from '../text-file.js';
import { composeServices } from './compose.js';
import { kubernetesServices } from './kubernetes.js';
import { pm2Services } from './pm2.js';
import { ConfigNode } from './shared/config-node.js';
import type { ImportCandidate } from './shared/import-log.js';
import { supervisordServices } from './supervisord.js';
import { systemdServices } from './systemd.js';

const FORMATS = 'a Kubernetes manifest, a Compose file, a systemd unit, a supervisord config or a pm2 file';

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

function servicesIn(file: string): [ProfileName, ImportCandidate[]] {
  const [text, source] = [readTextFile(file, LIMITS.fileBytes), displayPath(file)];
  if (/^\s*\[(Service|Unit)\]/m.test(text)) return ['systemd', systemdServices(file)];
  if (/^\s*\[(program:.*|supervisord)\]/m.test(text)) return ['supervisord', supervisordServices(text, source)];

  const documents = /\.json5?$/i.test(file) ? [jsonDocument(text, source)] : yamlDocuments(text, source);
  const compose = documents.find((document) => document.has('services'));
  if (documents.some((document) => document.has('apiVersion'))) return ['kubernetes', kubernetesServices(documents)];
  return compose ? ['docker', composeServices(compose, file)] : ['pm2', documents.flatMap(pm2Services)];
}

/** pm2 evaluates its JSON as JavaScript, so working files have comments, bare keys and trailing commas. */
function jsonDocument(text: string, source: string): ConfigNode {
  try {
    return new ConfigNode({ value: JSON5.parse(text), placeOf: (): SourceLocation => ({ source }) });
  } catch (error) {
    const { message, lineNumber } = error as SyntaxError & { lineNumber?: number };
    throw new BadInputError({
      place: { source, line: lineNumber },
      message: `is not plain data (${message}). Write the values out.`,
    });
  }
}

/** Inline templates are replaced while the YAML is parsed: they are harmless in settings that are not read. */
function yamlDocuments(text: string, source: string): ConfigNode[] {
  const lines = text.split(/\r\n?|\n/);
  const blockTemplate = lines.findIndex((line) =>
    /^\s*(\{\{-?\s*(if|else|with|range|toYaml|include|template|tpl)\b|\{%)/.test(line),
  );
  if (blockTemplate >= 0) {
    const message = `${lines[blockTemplate]?.trim()} is an unresolved template that could add or remove any setting. Name the rendered file, as from \`helm template\`.`;
    throw new BadInputError({ place: { source, line: blockTemplate + 1 }, message });
  }
  const templates: string[] = [];
  const plain = text.replace(/\{\{.*?\}\}/g, (template) =>
    /^\{\{\w+:/.test(template) ? template : `__template${templates.push(template) - 1}__`,
  );
  const restore = (value: string): string =>
    value.replace(/__template(\d+)__/g, (_, index) => templates[Number(index)] ?? '');
  return readYamlDocuments(plain, source).map((document) => new ConfigNode(document, [], restore));
}
