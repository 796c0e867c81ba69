package apishelf

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/cachedir"
	"github.com/apishelf/apishelf/internal/serve/mcphttp"
	"github.com/apishelf/apishelf/internal/serve/mcphttp/guard"
	"github.com/apishelf/apishelf/internal/serve/mcpserver"
)

// A Program is a command that serves one API, as the main package of a generated module does.
type Program struct {
	// NewToolset builds the tools, after letting each function change their options.
	NewToolset func(ctx context.Context, configure ...func(*Options)) (*Toolset, error)
	// Configure, if set, may change the options before the flags do.
	Configure func(*Options)
	// Wrap, if set, wraps the handler of HTTP, to add routes or middleware.
	Wrap func(http.Handler) http.Handler
	// Version is what --version prints.
	Version string
}

// serving holds a program's settings that are not its API's.
type serving struct {
	config.Listening
	config.Protocol
	config.Logging
}

// Main serves the program on standard I/O or HTTP, and exits if that fails. It takes the flags that
// the apishelf command has for these, beside any that the caller has added to [flag.CommandLine].
func Main(p Program) {
	mcpserver.PaceGC(false)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	if err := p.run(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func (p Program) run(ctx context.Context) error {
	showVersion := flag.Bool("version", false, "print the version of apishelf that wrote this server")
	layer, err := parseFlags()
	if err != nil {
		return err
	}
	if *showVersion {
		fmt.Println(p.Version)
		return nil
	}
	var settings serving
	if err := config.Apply(layer, &settings, config.Scope{}); err != nil {
		return err
	}
	config.SetDefaults(&settings)
	log := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: settings.LogLevel}))
	var builtIn Options
	var flagErr error
	tools, err := p.NewToolset(ctx, func(opts *Options) {
		builtIn = *opts
		opts.LookupEnv = os.LookupEnv
		opts.Logger = log
		if p.Configure != nil {
			p.Configure(opts)
		}
		flagErr = config.Apply(layer, (*config.API)(opts), config.Scope{Name: opts.Name, Called: []string{opts.Name}})
		if !settings.OverHTTP() {
			(*config.API)(opts).SaveInCache(cachedir.DefaultDir())
		}
		if !opts.WarnRequests {
			opts.Validation = cmp.Or(opts.Validation, config.DefaultValidation(settings.OverHTTP()))
		}
	})
	if err := cmp.Or(flagErr, err); err != nil {
		return err
	}
	if err := tools.api.Summaries()[0].NoBaseURL; err != nil {
		log.Warn(err.Error() + " or API_BASE_URL")
	}
	// A built-in deny pattern needs no warning: it matches nothing because its operations are not embedded.
	for _, warning := range tools.api.Warnings(builtIn.Policy.DenyTools...) {
		log.Warn(warning)
	}
	tools.server.Protocol = settings.Protocol
	if !settings.OverHTTP() {
		return tools.ServeStdio(ctx, os.Stdin, os.Stdout)
	}
	return p.serveHTTP(ctx, tools, settings)
}

// parseFlags reads the command line and two variables. It leaves APISHELF_* alone: a server URL or a
// header that is set for the apishelf command is not meant for this API.
func parseFlags() (config.Layer, error) {
	var layer config.Layer
	for _, s := range slices.Concat(config.Flags[config.API](), config.Flags[serving]()) {
		if !s.IsPinned() && flag.Lookup(s.Flag) == nil {
			value := s.Tag.Get("value")
			flag.Var(config.Flag{Setting: s, Layer: &layer}, s.Flag, strings.Replace(s.Meaning(), value, "`"+value+"`", min(len(value), 1)))
		}
	}
	flag.Parse()
	if flag.NArg() > 0 {
		return nil, fmt.Errorf("unexpected argument at position %d; quote a value that holds spaces, and see -help", len(os.Args)-flag.NArg())
	}
	for id, variable := range map[string]string{"server-url": "API_BASE_URL", "http-auth-token": "MCP_OPENAPI_HTTP_AUTH_TOKEN"} {
		if text := os.Getenv(variable); text != "" && !layer.Has(id) {
			layer = append(layer, config.Value{Flag: id, Text: text, Variable: variable})
		}
	}
	return layer, nil
}

// serveHTTP answers until ctx ends, and then lets the calls in flight finish.
func (p Program) serveHTTP(ctx context.Context, tools *Toolset, settings serving) error {
	admit, err := guard.New(guard.Options{PublicHosts: settings.PublicHosts, Origins: settings.Origins, Token: settings.Token})
	names := []string{tools.server.Name}
	if err := cmp.Or(settings.Check(), settings.Sessions.CheckForwards(names), err); err != nil {
		return err
	}
	server, err := mcpserver.New(tools.api.Set(), tools.server)
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	for path, handler := range mcphttp.New(ctx, server, settings.Sessions).Routes() {
		mux.Handle(path, admit.Wrap(handler))
	}
	mux.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintln(w, `{"status":"ok"}`)
	})
	web := mcphttp.NewServer(mux, tools.server.Logger)
	if p.Wrap != nil {
		web.Handler = p.Wrap(mux)
	}
	listener, err := mcphttp.Listen(ctx, settings.Address())
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "serving MCP at http://%s/mcp\n", listener.Addr())

	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), settings.DrainTimeout)
	defer cancel()
	if web.Shutdown(draining) != nil {
		return web.Close()
	}
	return nil
}
