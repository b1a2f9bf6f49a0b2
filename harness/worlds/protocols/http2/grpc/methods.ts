/** Turns JSON into the messages of a method and back, by the experiment's .proto files. */

import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import protobuf from 'protobufjs';
import protojson from 'protobufjs/ext/protojson.js';
import { problemAt } from '../../../../core/config/problems.js';
import { BadInputError, type Problem } from '../../../../core/primitives/bad-input.js';
import { suggest } from '../../../../core/primitives/suggest.js';
import type { RequestUse } from '../../../../core/world/spec.js';
import type { ProtocolRequest } from '../../shared/protocol-request.js';

const HEALTH_PROTO = `syntax = "proto3";
  package grpc.health.v1;
  enum ServingStatus { UNKNOWN = 0; SERVING = 1; NOT_SERVING = 2; SERVICE_UNKNOWN = 3; }
  message Request { string service = 1; }
  message Response { ServingStatus status = 1; }
  service Health { rpc Check(Request) returns (Response); rpc Watch(Request) returns (stream Response); }`;

export interface Method {
  readonly replies: 'one' | 'stream' | 'unknown';
  encode(json: string | undefined): Uint8Array;
  decode(message: Buffer): string;
}

/** With no .proto file, the message is empty. Strings are plain in protobuf, so an audit finds its ids in the bytes. */
const UNKNOWN_METHOD: Method = {
  replies: 'unknown',
  encode: () => new Uint8Array(),
  decode: (message) => message.toString(),
};

/** Returns a function that gives the method at a path. Throws if a request does not fit its method. */
export function loadMethods(request: ProtocolRequest): (path: string) => Method {
  const roots = [protobuf.parse(HEALTH_PROTO).root, readProtoFiles(request)];
  const methods = new Map(roots.flatMap((root) => [...methodsIn(root.resolveAll())]));
  const problems = request.requests.flatMap((use) => problemOf(use, methods, request) ?? []);
  if (problems.length > 0) throw new BadInputError(problems);
  return (path) => methods.get(path) ?? UNKNOWN_METHOD;
}

function readProtoFiles(request: ProtocolRequest): protobuf.Root {
  const root = new protobuf.Root();
  root.resolvePath = (importer, file) => (importer ? findImport(dirname(importer), file) : resolve(request.cwd, file));
  try {
    root.loadSync([...(request.protoFiles ?? [])]).resolveAll();
    return root;
  } catch (error) {
    const { code, path, message } = error as NodeJS.ErrnoException;
    const cause = code
      ? `${path} cannot be read (${code}). A path starts from the worker's folder, and an import from any folder above its file.`
      : `${message}. Fix the .proto file.`;
    throw new BadInputError(problemAt(request, ['worker', 'proto'], cause));
  }
}

/** protoc is told its roots. Here they are taken to be the importing file's folder and those above it. */
function findImport(dir: string, file: string): string {
  for (let root = dir; root !== dirname(root); root = dirname(root))
    if (existsSync(resolve(root, file))) return resolve(root, file);
  return resolve(dir, file);
}

function* methodsIn(namespace: protobuf.NamespaceBase): Iterable<[path: string, method: Method]> {
  if (namespace instanceof protobuf.Service)
    for (const method of namespace.methodsArray)
      yield [`/${namespace.fullName.slice(1)}/${method.name}`, codecOf(method)];
  for (const nested of namespace.nestedArray) if (nested instanceof protobuf.Namespace) yield* methodsIn(nested);
}

function codecOf(method: protobuf.Method): Method {
  const [input, output] = [method.resolvedRequestType, method.resolvedResponseType] as [protobuf.Type, protobuf.Type];
  return {
    replies: method.responseStream ? 'stream' : 'one',
    encode: (json) => (json ? input.encode(protojson.fromJsonString(input, json)).finish() : new Uint8Array()),
    decode(message) {
      try {
        return protojson.toJsonString(output, output.decode(message));
      } catch {
        // The server's .proto file may differ from the experiment's. The call's status still decides its outcome.
        return UNKNOWN_METHOD.decode(message);
      }
    },
  };
}

function problemOf(
  { path, request }: RequestUse,
  methods: ReadonlyMap<string, Method>,
  source: ProtocolRequest,
): Problem | undefined {
  const method = methods.get(request.path);
  const hasMessage = !/^\s*(\{\s*\})?\s*$/.test(request.body ?? '');
  if (!method && source.protoFiles)
    return problemAt(
      source,
      [...path, 'path'],
      `${request.path} is in no .proto file. ${suggest(request.path, [...methods.keys()], 'Add its file to worker.proto.')}`,
    );
  if (!method && hasMessage)
    return problemAt(
      source,
      ['worker', 'proto'],
      `is missing, so the message for ${request.path} cannot be encoded. Name the service's .proto file.`,
    );
  const rounded = request.body
    ?.replace(/"(?:[^"\\]|\\.)*"/g, '')
    .match(/(?<![\d.])\d{16,}(?![\d.eE])/g)
    ?.find((digits) => !Number.isSafeInteger(Number(digits)));
  if (rounded)
    return problemAt(
      source,
      [...path, 'json'],
      'has a whole number that is too large for JSON to keep exactly. Put it in quotes.',
    );
  try {
    // A placeholder has no value yet, and 1 fits a field of any scalar type but bool.
    method?.encode(request.body?.replace(/\{[A-Za-z]\w*\}/g, '1'));
    return undefined;
  } catch (error) {
    return problemAt(
      source,
      [...path, 'json'],
      `does not fit the message of ${request.path} (${(error as Error).message}). Write its fields as JSON.`,
    );
  }
}
