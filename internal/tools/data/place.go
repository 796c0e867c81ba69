package data

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/apishelf/apishelf/internal/json/jq"
	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/text/prose"
)

// A place is one line of an outline: a path, in the form that expr takes, and what is there.
type place struct {
	*jq.Outline
	path string
	// objects is the number of objects that might have had this field, or 0 if it is no field.
	objects int
	sample  int
	isTop   bool

	items   *place
	members []*place
	isOpen  bool
}

// unfold opens the objects level by level, and within a level the smallest first, as long as the lines fit in room.
// So an object shows all of its fields or none. The first level always shows.
func (p *place) unfold(depth, room int) {
	level := p.withItems()
	room -= size(level)
	for i := range depth {
		inside := map[*place][]*place{}
		costs := map[*place]int{}
		for _, outer := range level {
			outer.isTop = i == 0
			inside[outer] = outer.findMembers()
			costs[outer] = size(inside[outer])
		}
		slices.SortStableFunc(level, func(a, b *place) int { return cmp.Compare(costs[a], costs[b]) })
		var next []*place
		for _, outer := range level {
			if costs[outer] <= room || outer.isTop {
				outer.isOpen = true
				room -= costs[outer]
				next = append(next, inside[outer]...)
			}
		}
		level = next
	}
}

// withItems returns p, and the places of its items and of theirs, which are all on one level.
func (p *place) withItems() []*place {
	if p.Items == nil {
		return []*place{p}
	}
	p.items = &place{Outline: p.Items, path: p.path + "[*]", sample: p.sample}
	return append([]*place{p}, p.items.withItems()...)
}

// findMembers returns the places that opening p adds.
func (p *place) findMembers() (places []*place) {
	for _, field := range p.Fields {
		p.members = append(p.members, &place{Outline: field.Outline, path: p.path + jq.Segment(field.Name), objects: p.Types["object"], sample: p.sample})
	}
	if p.OtherFields != nil {
		p.members = append(p.members, &place{Outline: p.OtherFields, path: p.path + ".*", sample: p.sample})
	}
	for _, member := range p.members {
		places = append(places, member.withItems()...)
	}
	return places
}

func size(places []*place) (bytes int) {
	for _, p := range places {
		bytes += len(p.line()) + len("\n")
	}
	return bytes
}

// lines returns the lines of p and of all that is open below it, and whether anything there is folded.
func (p *place) lines() (lines []string, folded bool) {
	lines = []string{p.line()}
	folded = p.isFolded()
	var below []*place
	if p.isOpen {
		below = slices.Clone(p.members)
	}
	if p.items != nil {
		below = append(below, p.items)
	}
	for _, child := range below {
		more, hasFolded := child.lines()
		lines = append(lines, more...)
		folded = folded || hasFolded
	}
	return lines, folded
}

func (p *place) isFolded() bool { return !p.isOpen && p.MostKeys > 0 }

func (p *place) line() string {
	types := slices.Sorted(maps.Keys(p.Types))
	slices.SortStableFunc(types, func(a, b string) int { return cmp.Compare(p.Types[b], p.Types[a]) })
	if i := slices.Index(types, "array"); i >= 0 {
		types[i] += " of " + from(p.Shortest, p.Longest) + strconv.Itoa(p.Longest)
	}
	var remarks []string
	if n := p.Count(); n < p.objects {
		remarks = append(remarks, fmt.Sprintf("in %d of %d", n, p.objects))
	}
	if p.OtherFields != nil {
		remark := fmt.Sprintf("map of %s%s, such as %s", from(p.FewestKeys, p.MostKeys), prose.Count(p.MostKeys, "key"), p.someKeys())
		if len(p.Fields) > 0 {
			remark += ", and named fields"
		}
		remarks = append(remarks, remark)
	}
	if p.IsSampled {
		remarks = append(remarks, fmt.Sprintf("first %d examined", p.sample))
	}
	if p.isFolded() {
		remarks = append(remarks, "folded")
	}
	line := p.path + " " + strings.Join(types, "|")
	if remarks != nil {
		line += " (" + strings.Join(remarks, "; ") + ")"
	}
	return line
}

// from begins a range, unless both of its ends are the same.
func from(least, most int) string {
	if least == most {
		return ""
	}
	return fmt.Sprintf("%d to ", least)
}

// someKeys lists a few keys of a map. It lists all where they are few or at the top, as they may be fields after all.
func (p *place) someKeys() string {
	const few, examples, longest = 8, 3, 60
	keys := p.Keys
	if len(keys) == jq.MaxKeys || len(keys) > few && !p.isTop {
		keys = keys[:examples]
	}
	quoted := make([]string, len(keys))
	for i, key := range keys {
		quoted[i] = string(rawjson.Quote(nil, prose.Clip(key, longest)))
	}
	return strings.Join(quoted, ", ")
}
