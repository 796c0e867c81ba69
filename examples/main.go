// This command serves the sample bookshop that the manual's examples call. The other files in its folder
// are the inputs of those examples.
//
//	go run ./examples
package main

import (
	"log"
	"net/http"
	"time"

	"github.com/apishelf/apishelf/internal/generate/sample"
)

func main() {
	// The sample's spec names this address as its server.
	server := &http.Server{Addr: "127.0.0.1:8080", Handler: sample.Handler(), ReadHeaderTimeout: time.Minute}
	log.Printf("starting the bookshop at http://%s; Ctrl+C stops it", server.Addr)
	log.Fatal(server.ListenAndServe())
}
