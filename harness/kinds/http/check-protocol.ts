/** Refuses a request or an expectation that the worker's protocol has no meaning for. */

import type * as z from 'zod';
import { addIssue, keysGiven } from '../../core/config/objects.js';
import { isHttp2 } from '../../core/history/events.js';
import { LAST_GRPC_STATUS } from '../../core/history/status.js';
import { type KeyPath, leavesOf } from '../../core/primitives/key-path.js';
import { GRPC_HEALTH_CHECK } from '../../core/world/protocol.js';
import { phasePath } from '../../engine/load/plan.js';
import type { PhaseSettings } from '../../engine/load/schema.js';
import type { ProtocolSettings } from '../../engine/supervisor/protocol-settings.js';
import type { RequestSections } from './check-placeholders.js';
import { MESSAGE_METRICS } from './websockets.js';

const GRPC_METHOD = /^\/[\w.]+\/\w+(\?service=.*)?$/;
const FIRST_HTTP_STATUS = 100;
const HTTP1_HEADERS = ['te', 'proxy-connection', 'http2-settings'];

type Settings = RequestSections & { readonly worker: ProtocolSettings; readonly expect?: object };

export function checkAgainstProtocol(
  { worker: { protocol = 'http' }, load, login, audit, invariants = {}, expect = {} }: Settings,
  context: z.RefinementCtx,
): void {
  const isGrpc = protocol === 'grpc';
  const checkPath = (path: string | undefined, at: KeyPath): void => {
    if (isGrpc && path !== undefined && !GRPC_METHOD.test(path))
      addIssue(
        context,
        `"${path}" is not a gRPC method. Write /package.Service/Method, such as ${GRPC_HEALTH_CHECK}.`,
        ...at,
      );
  };
  const checkStatus = (statuses: PhaseSettings['okStatus'] | undefined, under: KeyPath): void => {
    const wrong = leavesOf(statuses ?? [])
      .map(([, status]) => Number(status))
      .find((status) => status < FIRST_HTTP_STATUS && !(isGrpc && status <= LAST_GRPC_STATUS));
    if (wrong !== undefined)
      addIssue(
        context,
        `${wrong} is no status of ${isGrpc ? `gRPC. Write 0 to ${LAST_GRPC_STATUS}` : 'HTTP. Write 100 to 599'}.`,
        ...under,
        'okStatus',
      );
  };

  const phases = [load].flat();
  for (const [index, phase] of phases.entries()) {
    const under = phasePath({ load }, index);
    if (phase.stream === 'websocket' && isHttp2(protocol))
      addIssue(
        context,
        `needs HTTP/1.1 for its upgrade, and the protocol is ${protocol}. Choose http or https.`,
        ...under,
        'stream',
      );
    if (!phase.mix && !phase.flow && phase.connections !== 'silent') checkPath(phase.path, [...under, 'path']);
    checkStatus(phase.okStatus, under);
    const [key, routes] = phase.flow ? ['flow', phase.flow.entries()] : ['mix', Object.entries(phase.mix ?? {})];
    for (const [name, route] of routes) {
      checkPath(route.path ?? phase.path, [...under, key, name, 'path']);
      checkStatus(route.okStatus, [...under, key, name]);
    }
  }
  for (const [index, step] of [login ?? []].flat().entries()) {
    const under = Array.isArray(login) ? ['login', index] : ['login'];
    checkPath(step.path ?? '/', [...under, 'path']);
    checkStatus(step.okStatus, under);
  }
  if (isHttp2(protocol))
    for (const [path, value] of leavesOf({ load, login, audit, invariants })) {
      const name = path.at(-2) === 'headers' ? String(path.at(-1)).toLowerCase() : '';
      if (HTTP1_HEADERS.includes(name) && !(name === 'te' && value === 'trailers'))
        addIssue(context, 'is a header that HTTP/2 forbids. Leave it out.', ...path);
    }
  checkPath(audit?.http, ['audit', 'http']);
  for (const [name, { http }] of Object.entries(invariants)) checkPath(http, ['invariants', name, 'http']);
  if (!phases.some(({ messages }) => messages))
    for (const metric of keysGiven<string>(expect, Object.keys(MESSAGE_METRICS)))
      addIssue(
        context,
        'counts WebSocket messages, and none are sent. Add messages to a phase with stream: websocket.',
        'expect',
        metric,
      );
}
