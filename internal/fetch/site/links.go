package site

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/text/lazy"
	"github.com/apishelf/apishelf/internal/text/prose"
)

// A link is a page's URL, and the name of its file in the copy.
type link struct {
	url  *url.URL
	name string
}

// IsIndex reports whether a path ends in llms.txt, or in a name such as llms-full.txt.
func IsIndex(name string) bool {
	name = strings.ToLower(path.Base(name))
	return name == "llms.txt" || strings.HasPrefix(name, "llms-") && strings.HasSuffix(name, ".txt")
}

var (
	// markdownLink finds [text](url), [text](<url>) and [label]: url.
	markdownLink = lazy.Regexp(`(?m)\]\(\s*(?:<([^<>\n]+)>|((?:[^\s()]|\([^\s()]*\))+))|^\[[^\]\n]+\]:[ \t]+(\S+)`)
	otherFile    = lazy.Regexp(`(?i)\.(png|jpe?g|gif|svg|webp|ico|mp4|pdf|zip|t?gz|json|ya?ml|xml|csv)$`)
)

// listedPages returns the pages that an llms.txt lists on its own origin, and names those that it skips.
// Any other file, such as llms-full.txt, holds its pages itself.
func listedPages(index link, text []byte) (links []link, skipped []string) {
	if !strings.EqualFold(path.Base(index.url.Path), "llms.txt") {
		return nil, nil
	}
	seen := map[string]bool{}
	taken := map[string]bool{strings.ToLower(index.name): true}
	beyondLimit := 0
	for _, groups := range markdownLink().FindAllSubmatch(text, -1) {
		u, err := index.url.Parse(string(groups[1]) + string(groups[2]) + string(groups[3]))
		if err != nil || !httpclient.IsWeb(u) || otherFile().MatchString(u.Path) {
			continue
		}
		u.User = nil
		u.Fragment = ""
		isOwn := httpclient.OriginOf(u) == httpclient.OriginOf(index.url)
		switch {
		case seen[u.String()], isOwn && u.Path == index.url.Path:
		case !isOwn:
			if hasPageExtension(u.Path) && len(skipped) < maxPages {
				skipped = append(skipped, prose.Clip(source.Redact(u.String()), 200)+" (on another origin)")
			}
		case len(links) == maxPages:
			beyondLimit++
		default:
			links = append(links, link{u, freeName(fileName(u), taken)})
		}
		seen[u.String()] = true
	}
	if beyondLimit > 0 {
		skipped = append([]string{fmt.Sprintf("the last %s (the limit is %d)", prose.Count(beyondLimit, "page"), maxPages)}, skipped...)
	}
	return links, skipped
}

// fileName returns the path of a URL as one that is safe on any system, is not hidden, and has a page's extension.
func fileName(u *url.URL) string {
	name := u.Path
	if name == "" || strings.HasSuffix(name, "/") {
		name += "index"
	}
	segments := strings.Split(path.Clean("/" + name)[1:], "/")
	for i, segment := range segments {
		segment = strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || strings.ContainsRune("-_.+@()", r) {
				return r
			}
			return '_'
		}, strings.ToValidUTF8(segment[:min(len(segment), 150)], ""))
		segment = strings.TrimRight(segment, ".")
		if !filepath.IsLocal(segment) || segment[0] == '.' || segment == "node_modules" {
			segment = "_" + segment
		}
		segments[i] = segment
	}
	name = path.Join(segments...)
	if !IsIndex(name) && (!hasPageExtension(name) || strings.EqualFold(path.Ext(name), ".txt")) {
		name += ".md"
	}
	return name
}

// freeName numbers a name that is taken, even in another letter case, and takes it.
func freeName(name string, taken map[string]bool) string {
	free := name
	for n := 2; taken[strings.ToLower(free)]; n++ {
		free = fmt.Sprintf("%s~%d%s", strings.TrimSuffix(name, path.Ext(name)), n, path.Ext(name))
	}
	taken[strings.ToLower(free)] = true
	return free
}
