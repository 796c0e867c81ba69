package tree

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/text/lazy"
)

// The YAML library follows version 1.1 in three points. It refuses the line "%YAML 1.2" and a surrogate pair such as
// "\uD83D\uDCA1", and it takes three characters for line breaks that are text in 1.2. So those characters, and the
// backslashes of a pair, are hidden from it behind stand-ins, one character for one, and put back in the parsed scalars.

const oldLineBreaks = "\u0085\u2028\u2029"

var (
	versionDirective = lazy.Regexp(`\A((?:[ \t]*(?:[#%].*)?\r?\n)*%YAML[ \t]+1\.)2\b`)
	// An escaped backslash is matched too, so that its second half starts no pair.
	surrogatePair = lazy.Regexp(`\\(?:\\|u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2})`)
)

const surrogatePairSize = len(`\uD83D\uDCA1`)

// standIns are the characters that hide a backslash and each of oldLineBreaks. They are nil where nothing is hidden.
type standIns []string

// maskYAML12 returns text in a form that the library reads as YAML 1.2 would, with every line and column kept.
func maskYAML12(text []byte) ([]byte, standIns, error) {
	if match := versionDirective().FindSubmatch(text); match != nil {
		text = slices.Concat(match[1], []byte("1"), text[len(match[0]):])
	}
	if !slices.ContainsFunc([]string{`\ud`, `\uD`, "\u0085", "\u2028", "\u2029"}, func(s string) bool { return bytes.Contains(text, []byte(s)) }) {
		return text, nil, nil
	}
	s := unusedNoncharacters(text)
	if len(s) < 4 {
		return nil, nil, errors.New("holds nearly all of the noncharacters U+FDD0 to U+FDEF, of which reading it as YAML needs four; pass it as JSON")
	}
	text = surrogatePair().ReplaceAllFunc(text, func(match []byte) []byte {
		if len(match) < surrogatePairSize {
			return match
		}
		return bytes.ReplaceAll(match, []byte(`\`), []byte(s[0]))
	})
	for i, lineBreak := range strings.Split(oldLineBreaks, "") {
		text = bytes.ReplaceAll(text, []byte(lineBreak), []byte(s[1+i]))
	}
	return text, s, nil
}

// unusedNoncharacters returns up to four of the code points that Unicode keeps for a program's inner use,
// and that text holds neither as such nor as an escape.
func unusedNoncharacters(text []byte) []string {
	upper := bytes.ToUpper(text)
	var unused []string
	for r := '\uFDD0'; r <= '\uFDEF' && len(unused) < 4; r++ {
		isEscaped := bytes.Contains(upper, fmt.Appendf(nil, `\U%04X`, r)) || bytes.Contains(upper, fmt.Appendf(nil, `\U%08X`, r))
		if !isEscaped && !bytes.ContainsRune(text, r) {
			unused = append(unused, string(r))
		}
	}
	return unused
}

// restore puts back what was hidden in a scalar. Only within double quotes is a surrogate pair an escape.
func (s standIns) restore(n *yaml.Node) {
	if s == nil || !strings.Contains(n.Value, s[0][:2]) { // All stand-ins begin with the same two bytes.
		return
	}
	for i, lineBreak := range strings.Split(oldLineBreaks, "") {
		n.Value = strings.ReplaceAll(n.Value, s[1+i], lineBreak)
	}
	if n.Style&yaml.DoubleQuotedStyle == 0 {
		n.Value = strings.ReplaceAll(n.Value, s[0], `\`)
		return
	}
	// "a•uD83D•uDCA1b" splits into "a", "uD83D" and "uDCA1b".
	parts := strings.Split(n.Value, s[0])
	for i := 1; i+1 < len(parts); i += 2 {
		high := parts[i]
		low := parts[i+1][:len(high)]
		parts[i] = string(rawjson.Unquote([]byte(`"\` + high + `\` + low + `"`)))
		parts[i+1] = parts[i+1][len(low):]
	}
	n.Value = strings.Join(parts, "")
}
