import type { Recipe } from '../../../judge/rule.js';

export const go: Recipe = (signal) => ({
  text: `If the program is your own, have main wait for srv.Shutdown on ${signal}.`,
  usage: 'Add this code to package main as serve.go, and call serve(srv) in place of srv.ListenAndServe().',
  code: `package main

import (
    "context"
    "net"
    "net/http"
    "os"
    "os/signal"
    "sync"
    "syscall"
    "time"
)

// serve returns nil once the server has drained.
func serve(srv *http.Server) error {
    stop := make(chan os.Signal, 1)
    signal.Notify(stop, syscall.${signal}) // Stays on, so a second signal is ignored.

    // Shutdown would wait 5 s for connections that never sent a byte.
    var silent sync.Map
    srv.ConnState = func(conn net.Conn, state http.ConnState) {
        if state == http.StateNew {
            silent.Store(conn, nil)
        } else {
            silent.Delete(conn)
        }
    }
    srv.RegisterOnShutdown(func() {
        time.Sleep(400 * time.Millisecond)
        silent.Range(func(conn, _ any) bool {
            conn.(net.Conn).Close()
            return true
        })
    })

    failed := make(chan error, 1)
    go func() { failed <- srv.ListenAndServe() }()
    select {
    case err := <-failed:
        return err
    case <-stop:
        return srv.Shutdown(context.Background())
    }
}`,
});
