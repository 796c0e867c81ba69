package spec

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/json/tree"
)

// Servers returns the spec's base URLs, as [Operation.Servers] does for one operation.
func (s *Spec) Servers() []string { return slices.Clone(s.rootServers()) }

// Servers returns the base URLs of the operation, its path or the spec, whichever has some, best
// first and without a final slash. There is always one. Variables take their defaults, and a relative
// URL is resolved against the spec's own; in a local file it stays relative, and may be empty.
func (o *Operation) Servers() []string {
	if !o.hasOwnServers {
		return slices.Clone(o.src.rootServers())
	}
	return o.src.servers(o.Node().Get("schemes"), o.Node().Get("servers"), o.item().servers)
}

// HasOwnServers reports whether the operation, or its path, may name other servers than the spec's.
func (o *Operation) HasOwnServers() bool { return o.hasOwnServers }

func (src *source) servers(schemes tree.Node, lists ...tree.Node) []string {
	for _, list := range append(lists, src.root.Get("servers")) {
		var urls []string
		for server := range src.resolve(list).Items() {
			urls = append(urls, strings.TrimRight(src.absolute(serverURL(server)), "/"))
		}
		if len(urls) > 0 {
			return urls
		}
	}
	return []string{strings.TrimRight(src.absolute(src.swaggerServer(schemes)), "/")}
}

func serverURL(server tree.Node) string {
	address := strings.TrimSpace(cmp.Or(server.Get("url").Text(), server.Text(), "/"))
	for name, variable := range server.Get("variables").Members() {
		if value := cmp.Or(variable.Get("default"), variable.At("/enum/0")); value.Exists() {
			address = strings.ReplaceAll(address, "{"+name+"}", value.Text())
		}
	}
	return address
}

// absolute resolves a URL in the spec against the one that the spec came from, if it came from one.
func (src *source) absolute(address string) string {
	base, err := url.Parse(src.address)
	if err != nil || base.Host == "" {
		if strings.HasPrefix(address, "//") {
			return "https:" + address
		}
		return address
	}
	relative, err := url.Parse(address)
	if err != nil || relative.IsAbs() || address == "" {
		return address
	}
	// A login in the spec's URL is for fetching the spec.
	base.User = nil
	base.RawQuery = ""
	return base.ResolveReference(relative).String()
}
