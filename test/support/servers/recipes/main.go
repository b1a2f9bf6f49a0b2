// A server with no shutdown of its own. The test writes serve.go.
package main

import (
	"log"
	"net/http"
	"os"
	"time"
)

func main() {
	http.HandleFunc("/", func(response http.ResponseWriter, _ *http.Request) {
		time.Sleep(200 * time.Millisecond)
		response.Write([]byte("done"))
	})
	if err := serve(&http.Server{Addr: "127.0.0.1:" + os.Getenv("PORT")}); err != nil {
		log.Fatal(err)
	}
}
