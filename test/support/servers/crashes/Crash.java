import java.io.*;
import java.net.*;

/** Dies of an exception with a cause, on its third request. */
public class Crash {
  static void chargeCard() {
    throw new IllegalStateException("the card has no number", new IOException("no reply from " + System.getenv("BANK_TOKEN")));
  }

  public static void main(String[] arguments) throws IOException {
    var server = new ServerSocket(Integer.parseInt(System.getenv("PORT")));
    for (int requests = 0; ; ) {
      try (var client = server.accept()) {
        var reader = new BufferedReader(new InputStreamReader(client.getInputStream()));
        if (reader.readLine() == null) continue;
        while (!reader.readLine().isEmpty()) {}
        if (++requests == 3) chargeCard();
        client.getOutputStream().write("HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n".getBytes());
      }
    }
  }
}
