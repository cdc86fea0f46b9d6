//go:build js

// A worker with the handlers that syumai/workers alone does not survive.
package main

import (
	"fmt"
	"io"
	"net/http"

	"berth/internal/workerapi"
	"berth/worker/bridge"
)

func main() {
	mux := http.NewServeMux()
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) { io.Copy(w, r.Body) })
	mux.HandleFunc("/panic", func(http.ResponseWriter, *http.Request) { panic("early") })
	mux.HandleFunc("/panic-late", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "begun")
		panic("late")
	})
	mux.HandleFunc("/wait", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "waiting")
		<-r.Context().Done()
		fmt.Fprint(w, ", cancelled")
	})
	mux.HandleFunc("/tokens", func(w http.ResponseWriter, r *http.Request) {
		first, _ := bridge.Token(r.Context())
		second, _ := bridge.Token(r.Context())
		fmt.Fprint(w, first, ", ", second)
	})
	// The page's own requests meet a panic that is recovered, and one that ends the program.
	mux.HandleFunc(workerapi.PathUpload, func(http.ResponseWriter, *http.Request) { panic("in the handler") })
	mux.HandleFunc(workerapi.PathInspect, func(_ http.ResponseWriter, r *http.Request) {
		go panic("in a goroutine")
		<-r.Context().Done()
	})
	bridge.Serve(mux)
}
