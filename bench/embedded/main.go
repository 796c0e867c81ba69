// Command embedded is the least program that serves a spec through the Go API, for the benchmarks to start:
//
//	embedded SPEC BASE-URL
package main

import (
	"context"
	"log"
	"os"

	"github.com/apishelf/apishelf"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: embedded SPEC BASE-URL")
	}
	ctx := context.Background()
	spec, err := apishelf.Load(ctx, os.Args[1], nil)
	if err != nil {
		log.Fatal(err)
	}
	tools, err := spec.Toolset(apishelf.Options{BaseURL: os.Args[2]})
	if err != nil {
		log.Fatal(err)
	}
	if err := tools.ServeStdio(ctx, os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}
