import type { Signal } from '../../../core/primitives/signals.js';
import type { Recipe } from '../../../judge/rule.js';

const RUNS_SHUTDOWN_HOOKS: readonly Signal[] = ['SIGTERM', 'SIGINT', 'SIGHUP'];

export const java: Recipe = (signal) =>
  RUNS_SHUTDOWN_HOOKS.includes(signal)
    ? {
        text: 'Spring Boot drains by default since 3.4, unless server.shutdown is immediate. From 2.3 to 3.3, set server.shutdown=graceful. The code is only for com.sun.net.httpserver.',
        usage:
          'Save this code as Drain.java, and ' +
          'call Drain.start(server, contexts) in place of server.start(), with what createContext() returned.',
        code: `import com.sun.net.httpserver.*;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.*;

final class Drain extends Filter {
    private final Set<HttpExchange> open = ConcurrentHashMap.newKeySet();
    private volatile boolean stopping;

    static void start(HttpServer server, HttpContext... contexts) {
        Drain drain = new Drain();
        for (HttpContext context : contexts) context.getFilters().add(drain);
        ThreadPoolExecutor pool = (ThreadPoolExecutor) Executors.newCachedThreadPool();
        server.setExecutor(pool);
        // The JVM runs this on ${signal}, ignores a second one, and exits when it returns.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            drain.stopping = true;
            drain.open.forEach(Drain::closeAfter);
            // stop() closes the listener at once, but may wait its whole delay when idle.
            new Thread(() -> server.stop(3600)).start();
            try {
                do Thread.sleep(100); while (pool.getActiveCount() > 0);
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        }));
        server.start();
    }

    private static void closeAfter(HttpExchange exchange) {
        if (exchange.getResponseCode() < 0) exchange.getResponseHeaders().set("Connection", "close");
    }

    @Override public void doFilter(HttpExchange exchange, Chain chain) throws IOException {
        if (stopping) closeAfter(exchange);
        open.add(exchange);
        try {
            chain.doFilter(exchange);
        } finally {
            open.remove(exchange);
        }
    }

    @Override public String description() {
        return "Drains on ${signal}";
    }
}`,
      }
    : { text: `The JVM runs no shutdown hooks on ${signal}. Make the stop signal SIGTERM or SIGINT.` };
