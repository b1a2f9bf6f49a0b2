// Panics on its third request, after more output than a run's log keeps, and dumps 3,000 goroutines.
package main

import (
	"fmt"
	"net/http"
	"os"
	"runtime/debug"
	"strings"
	"sync/atomic"
)

func chargeCard() {
	panic("the card has no number: no reply from " + os.Getenv("BANK_TOKEN"))
}

func main() {
	debug.SetTraceback("all")
	fmt.Print(strings.Repeat("warming up\n", 21000))
	for i := 0; i < 3000; i++ {
		go func() { select {} }()
	}
	var requests atomic.Int32
	http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		if requests.Add(1) == 3 {
			go chargeCard()
			select {}
		}
	}))
}
