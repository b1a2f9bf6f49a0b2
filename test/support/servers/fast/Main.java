// Answers at once. The argument says what it does on SIGTERM: waits, cuts or dies.
import com.sun.net.httpserver.HttpServer;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;

public class Main {
  public static void main(String[] args) throws Exception {
    var server = HttpServer.create(new InetSocketAddress("127.0.0.1", Integer.parseInt(System.getenv("PORT"))), 0);
    server.setExecutor(Executors.newCachedThreadPool());
    server.createContext("/", exchange -> {
      exchange.sendResponseHeaders(200, 2);
      exchange.getResponseBody().write("ok".getBytes());
      exchange.close();
    });
    if (!args[0].equals("dies"))
      Runtime.getRuntime().addShutdownHook(new Thread(() -> server.stop(args[0].equals("waits") ? 1 : 0)));
    server.start();
  }
}
