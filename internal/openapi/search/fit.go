package search

import (
	"net/http"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/text/rank"
)

// What a word of a request is worth, where an ordinary one is worth 1. Ranking is not sensitive to
// the exact values here and below; bench/relevance measures a change.
const (
	personWeight      = 0.7
	correctedWeight   = 0.7
	genericVerbWeight = 0.5 // the prior already favours its action
	partWeight        = 0.3 // a word within an identifier; the whole identifier counts too
	vagueWeight       = 0.25
)

// The factors that can raise an operation's score above what its words earn.
const (
	ownBoost       = 1.5
	containerBoost = 1.4
	objectBoost    = 1.15
	// genericVerbBoost is for the very verb of a request such as "list". One with a meaning of its own earns up to verbBoost.
	genericVerbBoost = 1.1
	verbBoost        = 1.5
)

// actionInfluence is the share of its score that an operation loses for doing quite another thing.
const actionInfluence = 0.6

// interpret tells the index what a word of the request is worth and what may stand for it.
func (r *request) interpret(word string) rank.Sense {
	sense := rank.Sense{Weight: 1, Synonyms: Synonyms(word)}
	switch {
	case r.identifier:
		return rank.Sense{Weight: partWeight}
	case word == personWord && r.people != nil:
		sense = rank.Sense{Weight: personWeight}
		for _, person := range r.people {
			sense.Synonyms = append(sense.Synonyms, rank.Synonym{Word: person, Weight: 1})
		}
	case english().in("vague", word):
		sense.Weight = vagueWeight
	case word == r.verb && r.generic:
		sense.Weight = genericVerbWeight
	case word != r.verb && len(r.objects) > 0 && rank.Singular(word) == r.objects[0]:
		sense.Topic = true
	}
	// To unfollow is often to DELETE what is followed, and to redeploy is to deploy.
	if base := english().base(word); base != "" {
		sense.Synonyms = append(sense.Synonyms, rank.Synonym{Word: base, Weight: sameWeight})
	}
	return sense
}

// prior says how well an operation fits the request, apart from the words that they share.
func (r *request) prior(p *profile) float64 {
	fit := r.actionFit(p) * r.objectFit(p) * depthFit(p)
	if len(r.named) > 0 && slices.Contains(r.named, p.operation()) {
		fit *= namedBoost
	}
	if p.isDeprecated {
		fit *= 0.9
	}
	if r.own && p.own {
		fit *= ownBoost
	}
	if r.container != "" && slices.Contains(p.details().above, r.container) || r.isInverted(p) {
		fit *= containerBoost
	}
	isUnasked := func(word string) bool { return !slices.Contains(r.words, word) }
	if slices.Contains(r.objects, p.object) && slices.ContainsFunc(p.details().qualifiers, isUnasked) {
		fit *= 0.85 // "delete an image" is not DeleteDiskImage
	}
	return fit
}

// maxPrior is the most that prior can give.
func (r *request) maxPrior() float64 {
	most := objectBoost * genericVerbBoost
	if r.verb != "" && !r.generic {
		most = objectBoost * verbBoost
	}
	if len(r.named) > 0 {
		most *= namedBoost
	}
	if r.own {
		most *= ownBoost
	}
	if r.container != "" {
		most *= containerBoost
	}
	return most
}

// isInverted reports whether a path has the two nouns of a change the other way round, as /users/{id}/groups
// has for "add a user to a group".
func (r *request) isInverted(p *profile) bool {
	return r.container != "" && p.object == r.container && !r.action.reads() && slices.Contains(p.details().above, r.objects[0])
}

// depthFit favours short paths, which hold an API's main resources.
func depthFit(p *profile) float64 { return 1 / (1 + 0.04*float64(p.depth)) }

func (r *request) actionFit(p *profile) float64 {
	switch {
	case r.identifier && p.isSafe(): // a field is more often looked up to be set
		return 0.9
	case r.identifier:
		return 1
	}
	if fit := r.verbFit(p); fit > 0 {
		return fit
	}
	fit := 1 - actionInfluence*(1-r.action.similarity(p.action))
	switch {
	case slices.Contains(r.opposites, p.verb), slices.Contains(r.opposites, p.pathVerb):
		return 0.6 * fit
	case (r.action == unstated || r.subject == rights) && p.action.reads() && r.plural != (p.action == list):
		return 0.8 * fit
	case r.generic && (r.verb == p.verb || strings.EqualFold(r.verb, p.method)):
		return genericVerbBoost * fit
	}
	return fit
}

// verbFit is for a verb with a meaning of its own, such as "merge". It is 0 unless the operation is named for it.
func (r *request) verbFit(p *profile) float64 {
	switch {
	case r.verb == "" || r.generic:
	case r.verb == p.pathVerb:
		return 1.2
	case r.verb == p.verb, p.hasTwoVerbs && strings.Contains(p.title(), " or "+r.verb+" "): // as in "list or watch pods"
		return 1
	case !p.action.reads() && (slices.Contains(r.likeVerbs, p.pathVerb) || slices.Contains(r.likeVerbs, p.verb)):
		return 1.1
	case r.bringsAbout(p):
		return verbBoost
	}
	return 0
}

// bringsAbout reports whether an operation makes the thing that the verb names, as a reaction is for "react".
func (r *request) bringsAbout(p *profile) bool {
	makes := p.action == create || p.action == write || p.action == update && p.method == http.MethodPut && !p.isItem
	if !makes || r.action == remove || r.action == undo || r.action.reads() || slices.Contains(r.objects, p.object) {
		return false
	}
	return slices.ContainsFunc(r.likeStems, func(stem string) bool { return strings.HasPrefix(p.object, stem) })
}

func (r *request) objectFit(p *profile) float64 {
	isObject := slices.Contains(r.objects, p.object)
	switch {
	case p.object == "":
	case isObject && p.action == create && (r.action == write || r.action == update || r.action == undo):
		return 0.9 // "block a user" does not make one
	case isObject && p.action == remove && r.action == undo:
		return 0.7 // nor does "unblock a user" delete one
	case isObject && p.action == remove && r.action == remove && r.plural == p.isItem:
		return 1 // It deletes one where all are meant, or all where one is.
	case isObject:
		return objectBoost
	case p.object == r.container && !r.isInverted(p) && (p.action == create || p.action == remove || p.action.reads()):
		return 0.7 // "remove a user from a group" does not remove the group
	}
	return 1
}
