package call

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/httpmethod"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/wildcard"
)

// errRefused is wrapped by the error for a request that the policy does not allow.
var errRefused = errors.New("refused by policy")

func (set *settings) parsePolicy() (err error) {
	set.hosts, err = httpclient.ParseHosts(set.Policy.Hosts)
	if err != nil {
		return err
	}
	for _, pattern := range set.Policy.AllowTools {
		set.allowTools = append(set.allowTools, NewToolPattern(pattern))
	}
	for _, pattern := range set.Policy.DenyTools {
		set.denyTools = append(set.denyTools, NewToolPattern(pattern))
	}
	set.webhook, err = newWebhook(set.Policy.Webhook, set.foreignClient, set.Timeout)
	return err
}

// prefixesFor returns the policy's prefixes as the spec would write them, each ending in a slash. Under the
// base URL https://shop.test/v1, the prefix /v1/orders becomes /orders/.
func (set *settings) prefixesFor(s *spec.Spec) []string {
	var prefixes []string
	for _, prefix := range set.Policy.PathPrefixes {
		prefix = strings.TrimSuffix(path.Clean("/"+prefix), "/") + "/"
		base, err := set.baseAmong(s.Servers)
		if err == nil && !slices.ContainsFunc(s.Operations(), func(op *spec.Operation) bool { return strings.HasPrefix(op.Path+"/", prefix) }) {
			if own := basePath(base) + "/"; strings.HasPrefix(prefix, own) {
				prefix = prefix[len(own)-1:]
			} else if strings.HasPrefix(own, prefix) {
				prefix = "/"
			}
		}
		prefixes = append(prefixes, prefix)
	}
	return prefixes
}

// Shows reports whether an operation is offered at all. No call can reach one that is not.
func (c *Client) Shows(op *spec.Operation) bool { return c.hiddenBy(op) == "" }

// hiddenBySpec is what [Client.hiddenBy] returns when the spec itself hides an operation, as with
// x-mcp-hidden.
const hiddenBySpec = "the spec"

// hiddenBy returns the id of the setting that hides an operation, if one does.
func (c *Client) hiddenBy(op *spec.Operation) string {
	p := &c.Policy
	named := func(pattern ToolPattern) bool { return pattern.Names(op, c.toolName) }
	listed := func(pattern ToolPattern) bool { return pattern.Names(op, c.ListedName) }
	switch {
	case op.Hidden || op.Stub:
		return hiddenBySpec
	case len(p.Tags) > 0 && !slices.ContainsFunc(op.Tags, func(tag string) bool { return prose.IsOneOf(tag, p.Tags...) }):
		return "tags"
	case len(c.prefixes) > 0 && !slices.ContainsFunc(c.prefixes, func(prefix string) bool { return mayStartWith(op, prefix) }):
		return "allow-path-prefixes"
	case slices.ContainsFunc(c.denyTools, named) || slices.ContainsFunc(c.denyTools, listed):
		return "deny-tools"
	// A wildcard could match a shortened name by chance, so that name allows only when it is written out.
	case len(p.AllowTools) > 0 && !slices.ContainsFunc(c.allowTools, named) && !slices.Contains(p.AllowTools, c.ListedName(op)):
		return "allow-tools"
	default:
		return c.methodRefusedBy(op.Method)
	}
}

// methodRefusedBy returns the id of the setting that forbids a method, if one does.
func (set *settings) methodRefusedBy(method string) string {
	p := &set.Policy
	switch {
	case p.ReadOnly && !httpmethod.IsSafe(method):
		return "read-only"
	case len(p.Methods) > 0 && !prose.IsOneOf(method, p.Methods...):
		return "allow-methods"
	default:
		return ""
	}
}

// A ToolPattern is an entry of a policy's AllowTools or DenyTools.
type ToolPattern struct {
	wildcard.Pattern
	isID bool
}

// NewToolPattern compiles a pattern.
func NewToolPattern(pattern string) ToolPattern {
	return ToolPattern{wildcard.Whole(pattern), IsIDPattern(pattern)}
}

// IsIDPattern reports whether a pattern can only mean operationIds, as repos/* does: no tool's name has such characters.
func IsIDPattern(pattern string) bool { return strings.ContainsAny(pattern, "/.: ") }

// Names reports whether the pattern means the operation.
func (p ToolPattern) Names(op *spec.Operation, toolName func(*spec.Operation) string) bool {
	if p.isID {
		return p.Match(op.ID)
	}
	return p.Match(toolName(op))
}

// mayStartWith reports whether some values could put an operation below a prefix, as /repos/{owner}
// can be below /repos/acme/. The final URL decides for each call.
func mayStartWith(op *spec.Operation, prefix string) bool {
	segments := strings.Split(strings.TrimPrefix(op.Route().Path.String(), "/"), "/")
	for i, wanted := range strings.FieldsFunc(prefix, func(r rune) bool { return r == '/' }) {
		if i >= len(segments) {
			return slices.ContainsFunc(op.Detail().Parameters, func(p *spec.Parameter) bool { return p.SpansSegments })
		}
		if literal, _, variable := strings.Cut(segments[i], "{"); segments[i] != wanted && (!variable || !strings.HasPrefix(wanted, literal)) {
			return false
		}
	}
	return true
}
