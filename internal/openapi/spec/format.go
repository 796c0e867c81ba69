package spec

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

// Is reports whether a document declares itself a Swagger or OpenAPI spec.
func Is(doc *tree.Document) bool {
	return doc.Root().Get("openapi").Text() != "" || doc.Root().Get("swagger").Text() != ""
}

// formatOf names the specification that a document follows, or says what else it seems to be.
func formatOf(root tree.Node) (string, error) {
	location := root.Document().Location
	if !Is(root.Document()) {
		return "", fmt.Errorf("%s is not an OpenAPI or Swagger spec: %s", location, guessFormat(root))
	}
	declared := root.Get("openapi")
	if declared.Text() == "" {
		declared = root.Get("swagger")
	}
	switch version := strings.TrimSpace(declared.Text()); {
	case version == "2" || strings.HasPrefix(version, "2."):
		return "Swagger 2.0", nil
	case version == "3":
		return "OpenAPI 3.0", nil
	case strings.HasPrefix(version, "3."):
		return "OpenAPI " + version, nil
	default:
		return "", fmt.Errorf("%s: %s version %.40q is not supported; pass Swagger 2.0 or OpenAPI 3", declared.Place(), declared.Name(), version)
	}
}

func guessFormat(root tree.Node) string {
	has := func(pointer string) bool { return root.At(pointer).Exists() }
	indexed := indexedSpecs(root)
	const convert = "; convert it to OpenAPI and pass the result"
	switch {
	case has("/info/_postman_id") || has("/item") && has("/info") || has("/collection/item"):
		return "it seems to be a Postman collection" + convert + " (postman-to-openapi does that)"
	case has("/__export_format"):
		return "it seems to be an Insomnia export" + convert
	case has("/log/entries"):
		return "it seems to be a HAR recording" + convert
	case has("/discoveryVersion"):
		return "it seems to be a Google Discovery document" + convert
	case has("/swaggerVersion"):
		return "it seems to be Swagger 1" + convert
	case has("/asyncapi"):
		return "it seems to be an AsyncAPI document, which describes messages; pass the service's OpenAPI spec"
	case has("/data/__schema") || has("/__schema"):
		return "it seems to be a GraphQL schema; pass the service's OpenAPI spec, if it has one"
	case has("/libraries") || has("/sources"):
		return "it seems to be a config file; pass it to --config"
	case len(indexed) > 0:
		return "it is an index of specs; pass the one that you want: " + suggest.List(indexed, 8)
	case strings.HasPrefix(root.Text(), "version https://git-lfs"):
		return "it is a Git LFS pointer; run git lfs pull to get the file"
	case has("/title") && has("/baseUri"):
		return "it seems to be RAML" + convert
	case has("/paths"):
		return `it has paths but no version; add a top-level "openapi" field, such as "3.0.3"`
	case has("/$schema") || has("/properties") || has("/$defs") || has("/definitions"):
		return `it seems to be a JSON Schema; serve its folder as a library source of kind "schema", or pass the spec that uses it`
	default:
		return `it has no top-level "openapi" or "swagger" field; pass the API's openapi.json or openapi.yaml`
	}
}

// indexedSpecs returns the URLs of the specs that a document lists, as Kubernetes' /openapi/v3 and the settings of
// Swagger UI do. The shortest come first, since those tend to be the main ones.
func indexedSpecs(root tree.Node) []string {
	const maxDepth = 5
	addressKey := regexp.MustCompile(`(?i)^(url|location|(serverRelative|swagger|openapi|spec)_?url)$`)
	specAddress := regexp.MustCompile(`(?i)^\S*(openapi|swagger|api-docs|\.ya?ml$|\.json$)`)
	base, err := url.Parse(root.Document().Location)
	if err != nil || base.Host == "" {
		base = &url.URL{}
	}
	var found []string
	var visit func(n tree.Node, depth int)
	visit = func(n tree.Node, depth int) {
		if depth > maxDepth {
			return
		}
		for item := range n.Items() {
			visit(item, depth+1)
		}
		for name, value := range n.Members() {
			visit(value, depth+1)
			if !addressKey.MatchString(name) || !specAddress.MatchString(value.Text()) {
				continue
			}
			// A hash in the query pins one version of the spec.
			address, _, _ := strings.Cut(value.Text(), "?hash=")
			if u, err := base.Parse(address); err == nil {
				found = append(found, u.String())
			}
		}
	}
	visit(root, 0)
	slices.Sort(found)
	found = slices.Compact(found)
	// An entry that others lie below only describes their group.
	specs := slices.DeleteFunc(slices.Clone(found), func(address string) bool {
		next, _ := slices.BinarySearch(found, address+"/")
		return next < len(found) && strings.HasPrefix(found[next], address+"/")
	})
	slices.SortStableFunc(specs, func(a, b string) int { return len(a) - len(b) })
	return specs
}
