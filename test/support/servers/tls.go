// Go's net/http with TLS, which speaks HTTP/2 too. The argument is the method that stops it.
package main

import (
	"context"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"
)

func main() {
	slow := func(http.ResponseWriter, *http.Request) { time.Sleep(300 * time.Millisecond) }
	server := &http.Server{Addr: "127.0.0.1:" + os.Getenv("PORT"), Handler: http.HandlerFunc(slow)}
	stopping, _ := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	go server.ListenAndServeTLS("cert.pem", "key.pem")
	<-stopping.Done()
	if os.Args[1] == "Shutdown" {
		server.Shutdown(context.Background())
	} else {
		server.Close()
	}
}
