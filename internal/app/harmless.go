package app

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/rank"
)

// harmlessGet picks the GET that best shows whether a credential works, or returns nil. Some APIs sign out or send
// mail on a GET, so only one that is named as a read is taken.
func harmlessGet(s *spec.Spec) *spec.Operation {
	const (
		self   = "me self myself whoami user account profile"
		status = "version health healthz status ping info"
		reads  = "get gets list lists read reads show shows fetch retrieve retrieves describe return returns find search look lookup"
		risky  = "logout logoff signout out login signin callback delete remove reset revoke refresh rotate renew regenerate generate create " +
			"send run start stop restart shutdown cancel trigger sync flush purge clear enable disable seal verify confirm activate " +
			"watch stream events export download backup snapshot dump pprof debug random next pop consume"
		// A GET that ends in one of these may make a new one.
		issued = "token secret key password nonce code"
	)
	hasAny := func(words []string, list string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(" "+list+" ", " "+word+" ") })
	}
	costs := map[*spec.Operation]int{}
	var candidates []*spec.Operation
	for _, op := range s.Operations() {
		if op.Method != http.MethodGet || op.Deprecated || strings.Contains(op.Path, "{") {
			continue
		}
		name := rank.Words(path.Base(op.Path))
		lastWord := name[max(0, len(name)-1):]
		summary := rank.Words(op.Summary)
		// An operationId is no evidence, as generators put the method into it.
		saysRead := hasAny(name, reads) || hasAny(summary[:min(1, len(summary))], reads)
		isPlural := len(name) == 1 && strings.HasSuffix(name[0], "s") && !strings.HasSuffix(name[0], "ss")
		cost := strings.Count(strings.Trim(op.Path, "/"), "/")
		switch {
		case hasAny(rank.Words(op.Path+" "+op.ID), risky) || hasAny(lastWord, issued):
			continue
		case hasAny(lastWord, self) && (saysRead || len(name) == 1):
		case hasAny(lastWord, status) && (saysRead || len(name) == 1):
			cost += 20 // These seldom look at the credential.
		case saysRead || isPlural:
			cost += 10
		default:
			continue
		}
		if alternatives, stated := op.Security(); stated && len(slices.Concat(alternatives...)) == 0 {
			cost += 20
		}
		costs[op] = cost
		candidates = append(candidates, op)
	}
	slices.SortStableFunc(candidates, func(a, b *spec.Operation) int { return cmp.Compare(costs[a], costs[b]) })
	for _, op := range candidates {
		d := op.Detail()
		needsInput := slices.ContainsFunc(d.Parameters, func(p *spec.Parameter) bool { return p.Required }) || d.Body != nil && d.Body.Required
		if !needsInput && d.Fault == nil && !onlyStreams(d) {
			return op
		}
	}
	return nil
}

func onlyStreams(d *spec.Detail) bool {
	success := d.Success()
	return success != nil && success.Content.Preferred() != nil && spec.IsSequence(success.Content.Preferred().Type)
}
