/** What the findings about HTTP/2 share. */

import type { EventOf } from '../../../../core/history/events.js';

const HIGHEST_STREAM_ID = 2 ** 31 - 1;

/** The first GOAWAY of two, which only tells the client to open no more streams. */
export const isAdvanceNotice = ({ lastStreamId }: EventOf<'goaway'>): boolean => lastStreamId === HIGHEST_STREAM_ID;

export const HTTP2_DRAIN = {
  Node: "Keep a set of the sessions from server.on('session'). On {signal}, call server.close() and each session's close(), and let the process end by itself. With @grpc/grpc-js, call tryShutdown(), not forceShutdown().",
  Go: 'Call srv.Shutdown(ctx), not srv.Close(), and make main wait for it. With gRPC, call GracefulStop(), not Stop().',
  Python: 'With grpcio, call server.stop(grace).wait(), with a grace above your slowest call.',
  Java: 'With grpc-java, call shutdown() and awaitTermination(), not shutdownNow().',
  nginx: 'Stop it with SIGQUIT. SIGTERM and SIGINT are its fast shutdown.',
} as const;
