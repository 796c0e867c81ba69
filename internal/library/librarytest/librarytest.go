// Package librarytest runs a toolset on a temporary folder, for tests.
package librarytest

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tool/tooltest"
)

// A Server is a toolset that serves the folder Dir.
type Server struct {
	Dir    string
	Budget tool.Budget
	t      testing.TB
	tools  []tool.Tool
}

// Serve starts a toolset on a new folder with the given files, by path.
func Serve(t testing.TB, toolset func(library.Collection) []tool.Tool, files map[string]string) *Server {
	s := &Server{Dir: t.TempDir(), Budget: tool.DefaultBudget, t: t}
	for name, text := range files {
		s.Save(name, text)
	}
	collection := library.FolderCollection(s.Dir)
	t.Cleanup(collection.Libraries[0].Folders[0].Close)
	s.tools = toolset(collection)
	return s
}

// Save creates or replaces a file.
func (s *Server) Save(name, text string) {
	s.t.Helper()
	fixture.Fill(s.t, s.Dir, name, text)
}

// Call runs a call written as `name {arguments}`. The text of an error starts with "error: ".
func (s *Server) Call(call string) string {
	return tooltest.Client{TB: s.t, Tools: s.tools, Request: tool.Request{Budget: s.Budget}}.Call(call)
}

// Expect checks that the answer to a call has the given parts in order, and lacks those that start with "!".
func (s *Server) Expect(call string, parts ...string) {
	s.t.Helper()
	answer := s.Call(call)
	rest := answer
	for _, part := range parts {
		var ok bool
		if unwanted, negated := strings.CutPrefix(part, "!"); negated {
			ok = !strings.Contains(answer, unwanted)
		} else {
			_, rest, ok = strings.Cut(rest, part)
		}
		if !ok {
			s.t.Errorf("%s: want %q in:\n%s", call, part, answer)
			return
		}
	}
}

// Notepad returns text as a Windows editor saves "Unicode": UTF-16 with a byte order mark and CRLF.
func Notepad(text string) string {
	saved, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
	return saved
}
