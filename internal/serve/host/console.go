package host

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/apishelf/apishelf/internal/config"
)

//go:embed console
var consoleFiles embed.FS

// newConsole serves the console as one document. It holds no data, so it needs
// no token: all that it shows comes from MCP requests that pass the guard.
func newConsole(forwards []config.Forward) http.HandlerFunc {
	render := sync.OnceValues(func() (page []byte, policy string) { return renderConsole(forwards) })
	return func(w http.ResponseWriter, _ *http.Request) {
		page, policy := render()
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		_, _ = w.Write(page) // Nobody is left to tell of a failure.
	}
}

// renderConsole returns the page, and a policy under which nothing but its own
// style and script can run or load.
func renderConsole(forwards []config.Forward) (page []byte, policy string) {
	style := readConsole("page.css")
	// The scripts become one module. input.js starts the page, so it comes last.
	script := readConsole("json.js", "schema.js", "session.js", "state.js", "connection.js", "search.js", "choice.js", "calls.js", "view.js", "input.js")
	parts := struct {
		Style   template.CSS
		Script  template.JS
		Headers []string
	}{Style: template.CSS(style), Script: template.JS(script)} //nolint:gosec // Embedded files.
	for _, f := range forwards {
		if !slices.Contains(parts.Headers, f.From) { // One header may go to several APIs.
			parts.Headers = append(parts.Headers, f.From)
		}
	}
	var out bytes.Buffer
	if err := template.Must(template.New("console").Parse(readConsole("page.html"))).Execute(&out, parts); err != nil {
		panic(err) // The template and its data are fixed.
	}
	return out.Bytes(), fmt.Sprintf("default-src 'none'; script-src %s; style-src %s; connect-src 'self'; img-src data:; "+
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'", hashSource(script), hashSource(style))
}

// readConsole joins files of the console.
func readConsole(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		content, err := consoleFiles.ReadFile("console/" + name)
		if err != nil {
			panic(err) // The names are fixed.
		}
		text.Write(content)
	}
	return text.String()
}

func hashSource(text string) string {
	// A Windows checkout may embed CRLF, which browsers read as LF.
	sum := sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n")))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
