// Answers at once. The argument says what it does on SIGTERM: waits, cuts or dies.
package main

import (
	"context"
	"net/http"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	http.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { w.Write([]byte("ok")) })
	server := &http.Server{Addr: "127.0.0.1:" + os.Getenv("PORT")}
	stopping := make(chan os.Signal, 1)
	if os.Args[1] != "dies" {
		signal.Notify(stopping, syscall.SIGTERM)
	}
	go server.ListenAndServe()
	<-stopping
	if os.Args[1] == "waits" {
		server.Shutdown(context.Background())
	} else {
		server.Close()
	}
}
