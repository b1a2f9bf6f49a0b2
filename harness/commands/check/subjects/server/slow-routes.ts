import type { Runtime } from '../../../../core/history/events.js';

/** For a server whose drain cannot be told on a fast route: a route to paste in, which just waits. */
const SLOW_ROUTES: Partial<Record<Runtime, string>> = {
  Node: "app.get('/slow', (req, res) => setTimeout(() => res.end('ok'), 300))",
  'Next.js':
    "in app/slow/route.js: export const dynamic = 'force-dynamic'; export const GET = () => new Promise((done) => setTimeout(() => done(new Response('ok')), 300))",
  NestJS: "@Get('slow') slow() { return new Promise((done) => setTimeout(() => done('ok'), 300)); }",
  Python: "app.get('/slow')(lambda: time.sleep(0.3) or 'ok')",
  Go: 'http.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) { time.Sleep(300 * time.Millisecond) })',
  Ruby: "in config.ru: map('/slow') { run ->(_) { sleep 0.3; [200, {}, ['ok']] } }",
  Java: '@GetMapping("/slow") String slow() throws InterruptedException { Thread.sleep(300); return "ok"; }',
  nginx: 'location = /slow { limit_rate 300; return 200 "ok"; }',
};

export const SLOW_ROUTE_MS = 100;

export function slowRouteAdvice(runtime: Runtime | undefined): string {
  const advice = `For a real answer, give --path a route that takes ${SLOW_ROUTE_MS} ms or more`;
  return `${advice}, or add one that just waits${runtime ? ` and pass --path /slow. For ${runtime}: ${SLOW_ROUTES[runtime] ?? SLOW_ROUTES.Python}` : ''}`;
}
