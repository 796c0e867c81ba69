// Package viewer tells where a documentation page, such as one of Swagger UI, Redoc or Scalar, keeps its spec.
//
// It runs no JavaScript and knows no product. Viewers are all set up alike: an attribute or a property with a name
// such as url, spec-url or specUrl holds the address, or the spec itself is written into the page or a script.
package viewer

import (
	"bytes"
	"cmp"
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/text/lazy"
)

// A Page is what a page and its scripts say about their spec. Addresses are as written; see [Page.Resolve].
type Page struct {
	// Specs are those that are written into the page or a script.
	Specs []Inline
	// Settings is the address of a file that overrides the page's own settings.
	Settings string
	// Named are the addresses that a viewer's setting holds.
	Named []string
	// Mentioned are other strings that read like the address of a spec.
	Mentioned []string
	// Scripts are the addresses of the scripts that may set the viewer up.
	Scripts []string
	// AsksPassword says that the page has a field for a password.
	AsksPassword bool

	base *url.URL
	// query is that of the page's URL, which may choose the spec.
	query       url.Values
	menu        []menuEntry
	primaryName string
}

// An Inline is a spec inside a longer text.
type Inline struct {
	script     string
	start, end int
	// line counts the line breaks in the file before the script.
	line int
}

// Text returns the spec's JSON or YAML, after enough empty lines that a message about it names the file's own line.
func (i Inline) Text() []byte {
	blank := bytes.Repeat([]byte("\n"), i.line+strings.Count(i.script[:i.start], "\n"))
	return append(blank, i.script[i.start:i.end]...)
}

// A menuEntry is one of the specs that a page offers.
type menuEntry struct {
	name, address string
	isDefault     bool
}

var (
	// A comment, tag or quote that is never closed ends with the text, so that the text is read only once.
	tagPattern       = lazy.Regexp(`(?s)<!--.*?(?:-->|$)|<([a-zA-Z][\w-]*)((?:"[^"]*"?|'[^']*'?|[^'">])*)>?`)
	attributePattern = lazy.Regexp(`([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))`)
	scriptEnd        = lazy.Regexp(`</(?i:script)`)
	viewerWord       = lazy.Regexp(`(?i)swagger|openapi|redoc|scalar|rapi-?doc|elements-api|api-?reference`)
	libraryName      = lazy.Regexp(`(?i)bundle|standalone|preset|vendor|polyfill|jquery|\.min\.js`)
	// addressKey matches url, data-url, spec-url, swaggerUrl, apiDescriptionUrl, data-source and the init of Redoc.init.
	addressKey  = lazy.Regexp(`(?i)^(?:data-)?(?:(?:spec|swagger|openapi|schema|definition|api-?description)[-_]?)?(?:url|source)$|^(?:spec|init)$`)
	specAddress = lazy.Regexp(`(?i)(?:openapi|swagger).*\.(?:json|ya?ml)(?:\?|$)|/api-docs(?:\?|$)|=openapi$`)
	specWord    = lazy.Regexp(`(?i)openapi|swagger|api-?docs|spec|schema|\.(?:json|ya?ml)\b`)
	yamlSpec    = lazy.Regexp(`(?m)^\s*(?:openapi|swagger): *["']?\d`)
)

// IsHTML reports whether a response is a page, rather than a document or a script.
func IsHTML(text []byte) bool {
	text = bytes.TrimSpace(text)
	return bytes.HasPrefix(text, []byte("<")) && !bytes.HasPrefix(text, []byte("<<")) // YAML may start with a merge key.
}

// SuggestsSpec reports whether an address has a word or an extension that is usual for a spec.
func SuggestsSpec(address string) bool { return specWord().MatchString(address) }

// Read reads the page or script that came from a URL.
func Read(from *url.URL, content []byte) *Page {
	p := &Page{base: from, query: from.Query()}
	if !IsHTML(content) {
		p.ReadScript(content)
		return p
	}
	text := string(content)
	p.readHTML(text)
	if len(p.Specs) == 0 && !slices.ContainsFunc(p.Named, SuggestsSpec) && !viewerWord().MatchString(text) {
		// Any site has settings called url, and a request for one would carry the user's credentials.
		return &Page{base: from, Mentioned: p.Mentioned, AsksPassword: p.AsksPassword}
	}
	p.readValue("configUrl", p.query.Get("configUrl"))
	return p
}

// ReadScript adds what a script or a JSON file says.
func (p *Page) ReadScript(content []byte) {
	const largeScript = 64 << 10
	known := len(p.Named)
	p.readScript(string(content), 0)
	if len(content) > largeScript {
		// A whole application has many settings called url that are not the viewer's.
		added := slices.DeleteFunc(p.Named[known:], func(address string) bool { return !specAddress().MatchString(address) })
		p.Named = p.Named[:known+len(added)]
	}
}

// ReadSettings is [Page.ReadScript] for the file at Settings, which replaces what the page has named.
func (p *Page) ReadSettings(content []byte) {
	p.Named = nil
	p.ReadScript(content)
}

// NamesSpec reports whether it is clear enough where the spec is that no more scripts need to be read.
func (p *Page) NamesSpec() bool {
	return len(p.Specs) > 0 || p.Settings != "" || len(p.Menu()) > 0 || slices.ContainsFunc(p.Named, SuggestsSpec)
}

// Menu returns the addresses of the specs that the page lets its reader choose from. If the page or its URL
// has chosen one, it returns only that.
func (p *Page) Menu() []string {
	if chosen := p.query.Get("url"); p.isUsable(chosen) {
		return []string{chosen}
	}
	primary := cmp.Or(p.query.Get("urls.primaryName"), p.primaryName)
	var addresses []string
	for _, entry := range p.menu {
		isPrimary := entry.isDefault || primary != "" && entry.name == primary
		if isPrimary && p.isUsable(entry.address) {
			return []string{entry.address}
		}
		addresses = p.withAddress(addresses, entry.address)
	}
	return addresses
}

// Resolve returns the URL that an address stands for. It is never nil for one that the Page has given.
func (p *Page) Resolve(address string) *url.URL {
	u, err := p.base.Parse(address)
	if err != nil || !httpclient.IsWeb(u) {
		return nil
	}
	u.User = nil
	u.Fragment = ""
	return u
}

// isUsable reports whether an address can be that of the page's spec, or of a file that leads there.
func (p *Page) isUsable(address string) bool {
	u := p.Resolve(address)
	if u == nil || address == "" || strings.ContainsAny(address, "{<\n") {
		return false
	}
	// Viewers ship with the address of the Petstore sample, and many sites leave it in.
	return u.Host == p.base.Host || !strings.Contains(strings.ToLower(address), "petstore")
}

// withAddress adds a usable address to a list that lacks it.
func (p *Page) withAddress(list []string, address string) []string {
	const maxAddresses = 1000
	if len(list) == maxAddresses || slices.Contains(list, address) || !p.isUsable(address) {
		return list
	}
	return append(list, address)
}

func (p *Page) readHTML(text string) {
	line := 0
	for {
		tag := tagPattern().FindStringSubmatchIndex(text)
		if tag == nil {
			return
		}
		rest := text[tag[1]:]
		line += strings.Count(text[:tag[1]], "\n")
		if tag[2] >= 0 {
			name := strings.ToLower(text[tag[2]:tag[3]])
			attributes := p.readTag(name, text[tag[4]:tag[5]])
			if name == "script" {
				body := rest
				if end := scriptEnd().FindStringIndex(rest); end != nil {
					body = rest[:end[0]]
				}
				p.readScriptElement(attributes["type"], body, line)
				line += strings.Count(body, "\n")
				rest = rest[len(body):]
			}
		}
		text = rest
	}
}

// readTag notes what a tag says, and returns its attributes.
func (p *Page) readTag(name, text string) map[string]string {
	attributes := map[string]string{}
	for _, match := range attributePattern().FindAllStringSubmatch(text, -1) {
		value := html.UnescapeString(match[2] + match[3] + match[4])
		attributes[strings.ToLower(match[1])] = value
		p.readValue(match[1], value)
	}
	switch {
	case name == "base" && p.Resolve(attributes["href"]) != nil:
		p.base = p.Resolve(attributes["href"])
	case name == "script" && !libraryName().MatchString(attributes["src"]):
		p.Scripts = p.withAddress(p.Scripts, attributes["src"])
	case name == "input" && strings.EqualFold(attributes["type"], "password"):
		p.AsksPassword = true
	case attributes["rel"] == "service-desc": // RFC 8631
		p.Named = p.withAddress(p.Named, attributes["href"])
	}
	return attributes
}

func (p *Page) readScriptElement(mediaType, body string, line int) {
	if strings.Contains(mediaType, "yaml") && yamlSpec().MatchString(body) {
		p.Specs = append(p.Specs, Inline{script: body, end: len(body), line: line})
	} else {
		p.readScript(body, line)
	}
}

// readValue notes what the value of an attribute or a property says.
func (p *Page) readValue(key, value string) {
	const maxAddress = 2000
	trimmed := strings.TrimSpace(value)
	switch {
	case strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "[{"):
		p.readScript(value, 0)
	case strings.Contains(value, "paths:") && yamlSpec().MatchString(value):
		p.Specs = append(p.Specs, Inline{script: value, end: len(value)})
	case len(value) > maxAddress:
	case key == "configUrl" && p.isUsable(trimmed):
		p.Settings = trimmed
	case key == "urls.primaryName":
		p.primaryName = value
	case addressKey().MatchString(key):
		p.Named = p.withAddress(p.Named, trimmed)
	case !strings.Contains(trimmed, " ") && specAddress().MatchString(trimmed):
		p.Mentioned = p.withAddress(p.Mentioned, trimmed)
	}
}
