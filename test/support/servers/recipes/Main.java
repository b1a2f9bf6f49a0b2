// A server with no shutdown of its own. The test writes Drain.java.
import com.sun.net.httpserver.HttpServer;
import java.net.InetSocketAddress;
import java.util.concurrent.locks.LockSupport;

public class Main {
    public static void main(String[] arguments) throws Exception {
        var server = HttpServer.create(new InetSocketAddress("127.0.0.1", Integer.parseInt(System.getenv("PORT"))), 0);
        Drain.start(server, server.createContext("/", exchange -> {
            LockSupport.parkNanos(200_000_000);
            exchange.sendResponseHeaders(200, 4);
            exchange.getResponseBody().write("done".getBytes());
            exchange.close();
        }));
    }
}
