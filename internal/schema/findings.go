package schema

import (
	"cmp"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// A finding is a leaf of the validation library's tree of errors.
type finding struct {
	location []string
	kind     jsonschema.ErrorKind
	leaf     *jsonschema.ValidationError
}

// A flattener remembers the findings below each error, as the branches of the tree share errors.
type flattener map[*jsonschema.ValidationError][]finding

// findings flattens the tree. Of a union that failed it keeps the option that came closest.
func (f flattener) findings(failure *jsonschema.ValidationError) []finding {
	found, known := f[failure]
	if !known {
		found = f.flatten(failure)
		f[failure] = found
	}
	return found
}

func (f flattener) flatten(failure *jsonschema.ValidationError) []finding {
	switch failure.ErrorKind.(type) {
	case *kind.RefCycle:
		// A schema that applies itself to the same value says nothing more the second time.
		return nil
	case *kind.AnyOf, *kind.OneOf:
		if len(failure.Causes) > 0 {
			return f.closestOption(failure)
		}
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		return f.allOf(failure.Causes)
	}
	return []finding{{failure.InstanceLocation, failure.ErrorKind, failure}}
}

// allOf returns the findings of the causes, each once.
func (f flattener) allOf(causes []*jsonschema.ValidationError) []finding {
	if len(causes) == 1 {
		return f.findings(causes[0])
	}
	var all []finding
	seen := map[*jsonschema.ValidationError]bool{}
	for _, cause := range causes {
		for _, found := range f.findings(cause) {
			if !seen[found.leaf] {
				seen[found.leaf], all = true, append(all, found)
			}
		}
	}
	return all
}

func (f flattener) closestOption(union *jsonschema.ValidationError) []finding {
	depth := len(union.InstanceLocation)
	var options [][]finding
	for _, cause := range union.Causes {
		options = append(options, f.findings(cause))
	}
	distance := func(option []finding) int {
		total := 0
		for _, found := range option {
			total += found.weight(depth)
		}
		return total
	}
	best := slices.MinFunc(options, func(a, b []finding) int { return cmp.Compare(distance(a), distance(b)) })
	if len(best) != 1 {
		return best
	}
	// Options that fail in the same way at the same place are all worth naming.
	combined := best[0]
	for _, option := range options {
		if len(option) == 1 && option[0].kind != best[0].kind && slices.Equal(option[0].location, combined.location) {
			combined.kind = either(combined.kind, option[0].kind)
		}
	}
	return []finding{combined}
}

// weight says how strongly a finding suggests that its option, of a union at depth, is not the one meant.
func (f finding) weight(depth int) int {
	switch k := f.kind.(type) {
	case *kind.Type:
		if len(f.location) == depth {
			return 1_000_000
		}
	case *kind.Enum:
		if len(f.location) <= depth+1 && len(k.Want) == 1 {
			return 1000
		}
	case *kind.Required:
		if len(f.location) == depth {
			return 2 * len(k.Missing)
		}
	}
	return 1
}

// oneRequired is the failure of a union whose options each lack different properties.
type oneRequired struct {
	kind.Required
	alternatives [][]string
}

func either(a, b jsonschema.ErrorKind) jsonschema.ErrorKind {
	switch b := b.(type) {
	case *kind.Type:
		if a, ok := a.(*kind.Type); ok {
			return &kind.Type{Got: a.Got, Want: slices.Concat(a.Want, b.Want)}
		}
	case *kind.Enum:
		if a, ok := a.(*kind.Enum); ok {
			return &kind.Enum{Got: a.Got, Want: slices.Concat(a.Want, b.Want)}
		}
	case *kind.Required:
		switch a := a.(type) {
		case *kind.Required:
			if !slices.Equal(a.Missing, b.Missing) {
				return &oneRequired{alternatives: [][]string{a.Missing, b.Missing}}
			}
		case *oneRequired:
			return &oneRequired{alternatives: append(a.alternatives, b.Missing)}
		}
	}
	return a
}
