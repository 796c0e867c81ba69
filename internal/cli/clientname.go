package cli

import (
	"cmp"
	"net"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/text/prose"
)

const (
	// maxDerivedName keeps a made-up name short, as clients put it before the name of every tool.
	maxDerivedName = 24
	// minToolName is the least that --max-tool-name-length takes.
	minToolName = 24
)

// serverName returns the server's key in a client's file, in the characters that every client accepts.
func (c client) serverName(settings *config.Server, apis []servedAPI) string {
	name := settings.Name
	// The shelf's server keeps its name when more APIs are added.
	if name == "" && len(apis) == 1 && !settings.Shelf {
		name = cmp.Or(apis[0].chosenName, apis[0].derivedName())
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return !prose.IsAlphanumeric(r) && (r != '_' || c.splitsAtUnderscore) })
	name = strings.Join(words, "-")
	if c.maxNames > 0 {
		name = firstWords(name, c.maxNames-minToolName)
	}
	return cmp.Or(name, "apishelf")
}

// derivedName names an API after the first of these that says which one it is: its file, its title, its host or its folder.
func (a servedAPI) derivedName() string {
	candidates := []string{config.Stem(a.Spec)}
	if a.model != nil {
		candidates = append(candidates, a.model.Title)
	}
	if u, err := url.Parse(a.Spec); err == nil && source.IsURL(a.Spec) {
		if candidates[0] == u.Hostname() {
			candidates = nil
		}
		if net.ParseIP(u.Hostname()) == nil {
			candidates = append(candidates, strings.TrimSuffix(u.Hostname(), filepath.Ext(u.Hostname())))
		}
	} else {
		candidates = append(candidates, filepath.Base(filepath.Dir(source.Abs("", a.Spec))))
	}
	generic := regexp.MustCompile(`^(open|apis?|rest|swagger|oas|spec|specs|specification|schemas?|docs?|index|bundled?|latest|json|ya?ml|www|v?\d+)+$`)
	for _, candidate := range candidates {
		words := slices.DeleteFunc(prose.Alphanumerics(strings.ToLower(candidate)), generic.MatchString)
		if len(words) > 0 {
			return firstWords(strings.Join(words, "-"), maxDerivedName)
		}
	}
	return ""
}

// firstWords cuts an ASCII name to a limit, at a hyphen if there is one.
func firstWords(name string, limit int) string {
	if len(name) <= limit {
		return name
	}
	if end := strings.LastIndexByte(name[:limit+1], '-'); end > 0 {
		return name[:end]
	}
	return name[:limit]
}
