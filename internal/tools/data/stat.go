package data

import (
	"cmp"
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/jq"
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/tool"
)

type statInput struct {
	library.Argument
	File    string `json:"file" required:"true" doc:"A path from list_data_files"`
	Expr    string `json:"expr" doc:"jq for the items: $.orders[*] | select(.paid). Default $[*]"`
	Value   string `json:"value" doc:"Path of the number in each item: .total"`
	GroupBy string `json:"group_by" doc:"Path of the group in each item: .status"`
}

type statAnswer struct {
	aggregates
	Broken     *jq.Broken    `json:"broken_lines,omitzero"`
	GroupCount int           `json:"group_count,omitzero"`
	Groups     []groupAnswer `json:"groups,omitempty"`
	Note       string        `json:"note,omitzero"`
}

type groupAnswer struct {
	Key jsontext.Value `json:"key"`
	aggregates
}

func (j job) stat(in statInput) (string, error) {
	items, exprErr := compile("expr", in.Expr)
	value, valueErr := compilePath("value", in.Value)
	groupBy, groupErr := compilePath("group_by", in.GroupBy)
	if err := cmp.Or(exprErr, valueErr, groupErr); err != nil {
		return "", err
	}
	columns := []*jq.Query{value}
	if in.GroupBy != "" {
		columns = append(columns, groupBy)
	}
	stats := statistics{byKey: map[uint64]*group{}, hasher: newHasher(), keySize: int(j.Budget) / 20}
	broken, err := j.stream(in.File, items.Items().Bounded(j.largestValue()), columns, stats.add)
	if errors.Is(err, jq.ErrTooLarge) {
		err = j.statOfLargeItem(in.File, items, columns, &stats)
	}
	if err != nil {
		return "", err
	}
	answer := statAnswer{aggregates: stats.all.aggregates(), Broken: broken, GroupCount: len(stats.groups)}
	// Without a value, and with no numbers among the items, the question was only how many there are.
	countOnly := in.Value == "" && stats.all.numbers == 0
	if countOnly {
		answer.aggregates = aggregates{Count: stats.all.items}
	}
	if in.Value != "" && stats.all.items > 0 && stats.all.numbers == 0 {
		answer.Note = "No item has a number at " + in.Value + "; json_schema shows the paths, and expr selects the items."
	}
	groups := stats.largest(j.Budget, countOnly)
	return fit(j, len(groups), func(n int) statAnswer {
		shown := answer
		shown.Groups = groups[:n]
		if n < shown.GroupCount {
			shown.Note = "Only the largest groups fit; narrow expr for the others."
		}
		return shown
	})
}

// statOfLargeItem is for the one item that is too large to hold, such as a whole file. It streams each column apart.
func (j job) statOfLargeItem(file string, item *jq.Query, columns []*jq.Query, stats *statistics) error {
	stream := func(column *jq.Query, visit func(jq.Row)) error {
		_, err := j.stream(file, item.Then(column).Bounded(j.largestValue()), nil, visit)
		return err
	}
	row := jq.Row{Columns: make([][]jsontext.Value, len(columns))}
	if len(columns) > 1 {
		err := stream(columns[1], func(key jq.Row) { row.Columns[1] = append(row.Columns[1], slices.Clone(key.Value)) })
		if err != nil {
			return err
		}
	}
	stats.add(row)
	return stream(columns[0], func(value jq.Row) { stats.addValue(value.Value) })
}

type statistics struct {
	all     accumulator
	groups  []*group
	byKey   map[uint64]*group
	hasher  *hasher
	keySize int

	// These are reused for each item, to avoid allocating.
	value   value
	targets []*accumulator
}

type group struct {
	key jsontext.Value
	accumulator
}

// add counts an item once in all, and once for each of its keys in that group.
func (s *statistics) add(row jq.Row) {
	s.targets = append(s.targets[:0], &s.all)
	if len(row.Columns) > 1 {
		for _, key := range orNull(row.Columns[1]) {
			s.targets = append(s.targets, s.groupOf(key))
		}
	}
	for _, target := range s.targets {
		target.items++
	}
	for _, v := range row.Columns[0] {
		s.addValue(v)
	}
}

// addValue adds a value of the latest item.
func (s *statistics) addValue(v jsontext.Value) {
	s.value.parse(v)
	for _, target := range s.targets {
		target.add(&s.value)
	}
}

func (s *statistics) groupOf(key jsontext.Value) *accumulator {
	hash := s.hasher.sum(key)
	g := s.byKey[hash]
	if g == nil {
		g = &group{}
		g.key = compactCopy(key, s.keySize)
		s.groups = append(s.groups, g)
		s.byKey[hash] = g
	}
	return &g.accumulator
}

func orNull(values []jsontext.Value) []jsontext.Value {
	if len(values) == 0 {
		return []jsontext.Value{jsontext.Value("null")}
	}
	return values
}

// largest computes the aggregates of as many groups as could fit, from the one with the most items down.
func (s *statistics) largest(budget tool.Budget, countOnly bool) []groupAnswer {
	slices.SortStableFunc(s.groups, func(a, b *group) int { return cmp.Compare(b.items, a.items) })
	n := len(s.groups)
	if budget > 0 {
		n = min(n, int(budget)/len(`{"key":1,"count":1}`))
	}
	answers := make([]groupAnswer, n)
	for i, g := range s.groups[:n] {
		answers[i] = groupAnswer{g.key, aggregates{Count: g.items}}
		if !countOnly {
			answers[i].aggregates = g.aggregates()
		}
	}
	return answers
}
