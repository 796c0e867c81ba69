// Package suggest finds the known names that a mistyped one was probably meant to be.
package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// longestName bounds the quadratic cost of comparing a name that nobody typed by hand.
const longestName = 300

// Closest returns at most n candidates that resemble name, best first.
// Letter case, hyphens and underscores do not count as differences.
func Closest(name string, candidates []string, n int) []string {
	if name == "" || len(name) > longestName {
		return nil
	}
	type match struct {
		candidate string
		distance  int
	}
	var matches []match
	wanted := fold(name)
	for _, candidate := range candidates {
		if distance, near := compare(wanted, fold(candidate)); near {
			matches = append(matches, match{candidate, distance})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.distance, b.distance) })
	var closest []string
	for _, m := range matches {
		if len(closest) < n && !slices.Contains(closest, m.candidate) {
			closest = append(closest, m.candidate)
		}
	}
	return closest
}

// Distance says how unlike a name one of its [Closest] candidates is, for comparing the best of several lists.
// What the candidate has in addition counts little, so that /api/v1/pods is nearer to /pods than /posts is.
func Distance(name, candidate string) float64 {
	const addedWeight = 0.1
	name = fold(name)
	candidate = fold(candidate)
	edits, _ := compare(name, candidate)
	added := max(utf8.RuneCountInString(candidate)-utf8.RuneCountInString(name), 0)
	return float64(edits-added) + addedWeight*float64(added)
}

// Hint returns the tail of an error message about an unknown name: "; closest: a, b" when some
// candidates resemble it, else "; known: a, b, c", or nothing when there are no candidates.
func Hint(name string, candidates []string) string {
	if closest := Closest(name, candidates, 3); len(closest) > 0 {
		return "; closest: " + strings.Join(closest, ", ")
	}
	if len(candidates) == 0 {
		return ""
	}
	return "; known: " + List(candidates, 20)
}

// List joins at most limit names with commas and counts the rest.
func List(names []string, limit int) string {
	if len(names) <= limit {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
}

// compare reports the edit distance, and whether it is small for the name's length or one name holds the other.
func compare(name, candidate string) (distance int, near bool) {
	length := utf8.RuneCountInString(name)
	other := utf8.RuneCountInString(candidate)
	gap := max(length-other, other-length)
	if min(length, other) >= 3 && (strings.Contains(candidate, name) || strings.Contains(name, candidate)) {
		return gap, true
	}
	allowed := min(length/3+1, length-1)
	if gap > allowed {
		return gap, false
	}
	distance = levenshtein.ComputeDistance(name, candidate)
	return distance, distance <= allowed
}

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}
