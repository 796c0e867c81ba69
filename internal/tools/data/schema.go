package data

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/apishelf/apishelf/internal/json/jq"
	"github.com/apishelf/apishelf/internal/library"
)

const (
	defaultDepth  = 5
	defaultSample = 1000
	// usualOutline is the size in bytes of an outline for which no depth is given, about 1,100 tokens.
	usualOutline = 4000
)

type schemaInput struct {
	library.Argument
	File   string `json:"file" required:"true" doc:"A path from list_data_files"`
	Path   string `json:"path" doc:"Outline only this part: $.orders[*].lines"`
	Depth  int    `json:"depth" min:"1" doc:"Levels of objects (up to 5, as fit a short answer)"`
	Sample int    `json:"sample" min:"1" doc:"Items examined of each array or map (1000)"`
}

func (j job) schema(in schemaInput) (string, error) {
	q, err := compilePath("path", in.Path)
	if err != nil {
		return "", err
	}
	path, isPath := q.Path()
	if !isPath {
		return "", errors.New("path: it takes keys, [*] and positions from 0, as in $.orders[*].lines")
	}
	var root *jq.Outline
	var broken *jq.Broken
	depth := cmp.Or(in.Depth, defaultDepth)
	sample := cmp.Or(in.Sample, defaultSample)
	err = j.read(in.File, func(input jq.Input) (err error) {
		root, broken, err = q.Describe(input, depth, sample)
		return err
	})
	if err != nil {
		return "", err
	}
	if root.Count() == 0 {
		return "", fmt.Errorf("path: %s has nothing at %s; without path, json_schema shows what it has", in.File, path)
	}
	warning := ""
	if broken != nil {
		warning = fmt.Sprintf("Broken lines, left out: %d (%s)\n", broken.Count, strings.Join(broken.First, "; "))
	}
	room := math.MaxInt
	if j.Budget > 0 {
		room = int(j.Budget) - len(warning) - len(foldedAdvice)
	}
	if in.Depth == 0 {
		room = min(room, usualOutline)
	}
	top := &place{Outline: root, path: path, sample: sample}
	top.unfold(depth, room)
	lines, folded := top.lines()
	advice := ""
	if folded {
		advice = foldedAdvice
	}
	return j.Budget.Most(len(lines), func(n int) string {
		text := warning + strings.Join(lines[:n], "\n")
		if n < len(lines) {
			text += fmt.Sprintf("\n… %d more paths (%d in all); json_query lists them with keys", len(lines)-n, len(lines))
		}
		return text + advice
	}), nil
}

const foldedAdvice = "\nTo open what is folded, call again with its path as path."
