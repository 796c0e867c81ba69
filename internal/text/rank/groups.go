package rank

// A group is long, so a word saturates it later than a document, and its length counts for more.
const (
	groupSaturation = 2
	groupLengthBias = 0.7
)

// EndGroup makes a group of the documents added since the last call, such as the sections of a page.
// See [Options.GroupShare].
func (b *Builder) EndGroup() {
	group := uint32(len(b.groupSizes))
	b.groupSizes = append(b.groupSizes, uint32(len(b.occurrences)-len(b.groups)))
	for len(b.groups) < len(b.occurrences) {
		b.groups = append(b.groups, group)
	}
}

// groupScores scores each group as if its documents were one, from 0 to 1. It needs no index of its own.
func (ix *Index) groupScores(clauses []clause, totalWeight float32) []float32 {
	groups := ix.groups.All()
	sizes := ix.groupSizes.All()
	scores := make([]float32, len(sizes))
	counts := make([]float32, len(sizes))
	averageSize := float32(ix.documents) / float32(len(sizes))
	for _, c := range clauses {
		if c.optional {
			break
		}
		clear(counts)
		for _, f := range c.forms {
			for _, p := range ix.postingsOf(f.term) {
				counts[groups[p.doc]] += f.weight * p.count()
			}
		}
		for group, count := range counts {
			if count > 0 {
				length := 1 - groupLengthBias + groupLengthBias*float32(sizes[group])/averageSize
				scores[group] += c.weight / totalWeight * count / (count + groupSaturation*length)
			}
		}
	}
	return scores
}

// count returns the weighted count from which the posting's strength was made.
func (p posting) count() float32 {
	return saturation * float32(p.strength) / (fullStrength + 1 - float32(p.strength))
}
