/**
 * A response's status is that of HTTP, from 100 up, or that of gRPC, from 0 to 16. A WebSocket that the server closes
 * with an error has that close code as its status, from 1000 up.
 */

const GRPC_STATUS_NAMES = `OK CANCELLED UNKNOWN INVALID_ARGUMENT DEADLINE_EXCEEDED NOT_FOUND ALREADY_EXISTS
  PERMISSION_DENIED RESOURCE_EXHAUSTED FAILED_PRECONDITION ABORTED OUT_OF_RANGE UNIMPLEMENTED INTERNAL UNAVAILABLE
  DATA_LOSS UNAUTHENTICATED`.split(/\s+/);

export const GRPC_OK = 0;
export const GRPC_UNIMPLEMENTED = 12;
export const LAST_GRPC_STATUS = GRPC_STATUS_NAMES.length - 1;

/** "503", or "UNAVAILABLE". Text is passed through, for the fields that hold either a status or a cause. */
export const statusName = (status: number | string | undefined): string =>
  (typeof status === 'number' && GRPC_STATUS_NAMES[status]) || String(status);

export const isUnavailable = (status: number | undefined): boolean =>
  status === 503 || statusName(status) === 'UNAVAILABLE';

/** The server asks the client to come back later. */
export const isRefusal = (status: number | undefined): boolean => isUnavailable(status) || status === 429;

export const isServerError = (status = GRPC_OK): boolean =>
  status >= 500 || /^(CANCELLED|UNKNOWN|DEADLINE_EXCEEDED|INTERNAL|UNAVAILABLE|DATA_LOSS)$/.test(statusName(status));

/** The registered close codes that report a failure. 1012 and 1013 only ask the client to come back. */
export const isErrorClose = (code: number): boolean => [1002, 1003, 1007, 1008, 1009, 1010, 1011, 1014].includes(code);

export interface StatusRange {
  readonly min: number;
  readonly max: number;
}

/** gRPC's OK is accepted wherever 200 is. */
export const isAccepted = (route: { readonly okStatus: readonly StatusRange[] }, status: number): boolean =>
  route.okStatus.some(({ min, max }) => status >= min && status <= max) ||
  (status === GRPC_OK && isAccepted(route, 200));
