// Command embedded is a small program that serves a spec through the Go API, for the benchmarks to start.
package main

import (
	"context"
	"flag"
	"log"
	"os"

	"github.com/apishelf/apishelf"
)

func main() {
	options := apishelf.Options{LookupEnv: os.LookupEnv}
	file := flag.String("spec", "", "the spec's `file`")
	flag.StringVar(&options.BaseURL, "server-url", "", "the API's `URL`")
	flag.StringVar(&options.UploadDir, "upload-dir", "", "the `folder` of files to upload")
	flag.StringVar(&options.DownloadDir, "download-dir", "", "the `folder` to save responses in")
	flag.Parse()
	ctx := context.Background()
	spec, err := apishelf.Load(ctx, *file, nil)
	if err != nil {
		log.Fatal(err)
	}
	tools, err := spec.Toolset(options)
	if err != nil {
		log.Fatal(err)
	}
	if err := tools.ServeStdio(ctx, os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}
