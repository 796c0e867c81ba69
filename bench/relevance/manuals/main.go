// Manuals measures how often search_docs gives a right page as its first hit, and among its first five.
//
// The questions beside it are model-labelled. tuning.jsonl guided the ranking; heldout.jsonl is on other
// manuals and only for judging it, so do not study its questions or misses. It gets the manuals that
// manuals.jsonl lists with git, and runs from the bench folder:
//
//	go run ./relevance/manuals [-apishelf BINARY] [-misses] [QUESTIONS.jsonl...]
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/apishelf/apishelf/bench/internal/page"
	"github.com/apishelf/apishelf/bench/internal/rig"
	"github.com/apishelf/apishelf/bench/internal/stock"
)

const home = "relevance/manuals/"

// A manual is a folder of a repository at one commit.
type manual struct {
	Name       string `json:"name"`
	Repository string `json:"repository"`
	Commit     string `json:"commit"`
	Folder     string `json:"folder"`
}

type question struct {
	Manual string `json:"manual"`
	Query  string `json:"query"`
	// Answers are the pages that answer it, as paths in the manual's folder.
	Answers []string `json:"answers"`
	// Kind is "task" for a question in the asker's own words.
	Kind string `json:"kind"`
}

// A tally adds up the outcomes of some questions.
type tally struct{ questions, first, inFive, bytes int }

// add counts an answer whose first right hit has the given rank, from 0, or -1 if it has none.
func (t *tally) add(rank int, answer string) {
	t.questions++
	t.bytes += len(answer)
	if rank == 0 {
		t.first++
	}
	if 0 <= rank && rank < 5 {
		t.inFive++
	}
}

func (t *tally) write(table *page.Table, name string) {
	share := func(n int) string { return fmt.Sprintf("%.3f", float64(n)/float64(t.questions)) }
	if t.questions > 0 {
		table.Row(name, fmt.Sprint(t.questions), share(t.first), share(t.inFive), fmt.Sprint(t.bytes/t.questions))
	}
}

type evaluation struct {
	binary, scratch string
	showMisses      bool
}

func main() {
	var e evaluation
	flag.StringVar(&e.binary, "apishelf", "", "the `binary` to measure (default: build it)")
	flag.BoolVar(&e.showMisses, "misses", false, "list the questions whose first hit is wrong")
	write := page.WriteFlag()
	flag.Parse()
	files := flag.Args()
	if len(files) == 0 {
		files = []string{home + "tuning.jsonl", home + "heldout.jsonl"}
	}
	if err := e.run(context.Background(), files, *write); err != nil {
		log.Fatal(err)
	}
}

func (e evaluation) run(ctx context.Context, files []string, write bool) error {
	manuals, err := readLines[manual](home + "manuals.jsonl")
	if err != nil {
		return err
	}
	e.scratch, err = os.MkdirTemp("", "apishelf-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(e.scratch)
	if e.binary == "" {
		e.binary, err = stock.Build(ctx, "../cmd/apishelf", e.scratch)
		if err != nil {
			return err
		}
	}
	var table page.Table
	table.Row("Questions", "Count", "First", "In the first five", "Bytes an answer")
	for _, file := range files {
		questions, err := readLines[question](file)
		if err != nil {
			return err
		}
		var all, tasks, others tally
		for _, m := range manuals {
			own := slices.DeleteFunc(slices.Clone(questions), func(q question) bool { return q.Manual != m.Name })
			err := e.ask(ctx, m, own, func(q question, rank int, answer string) {
				all.add(rank, answer)
				if q.Kind == "task" {
					tasks.add(rank, answer)
				} else {
					others.add(rank, answer)
				}
			})
			if err != nil {
				return fmt.Errorf("%s: %w", m.Name, err)
			}
		}
		all.write(&table, filepath.Base(file))
		tasks.write(&table, "… tasks in the asker's words")
		others.write(&table, "… keywords, names, keys and errors")
	}
	return table.Publish("manuals", write)
}

// ask puts questions to a server of the manual, and reports each outcome.
func (e evaluation) ask(ctx context.Context, m manual, questions []question, report func(q question, rank int, answer string)) error {
	if len(questions) == 0 {
		return nil
	}
	s, err := e.serve(ctx, m)
	if err != nil {
		return err
	}
	defer s.Stop()
	label := regexp.MustCompile(`(?m)^(\S+?):\d+`)
	for _, q := range questions {
		answer, err := s.Text("search_docs", fmt.Sprintf(`{"query":%q}`, q.Query))
		if err != nil { // A refusal is a miss.
			log.Printf("%s: %v", m.Name, err)
		}
		var pages []string
		for _, hit := range label.FindAllStringSubmatch(answer, -1) {
			pages = append(pages, hit[1])
		}
		rank := slices.IndexFunc(pages, func(name string) bool { return slices.Contains(q.Answers, name) })
		report(q, rank, answer)
		if e.showMisses && rank != 0 {
			fmt.Printf("%s: %q has %s at %d, and gave %v\n", m.Name, q.Query, q.Answers[0], rank+1, pages[:min(len(pages), 3)])
		}
	}
	return nil
}

// serve starts apishelf with the whole repository as the origin, since pages include files from outside their folder.
func (e evaluation) serve(ctx context.Context, m manual) (*rig.Session, error) {
	origin, err := stock.Checkout(ctx, m.Repository, m.Commit)
	if err != nil {
		return nil, err
	}
	config := filepath.Join(e.scratch, "config.json")
	text := fmt.Appendf(nil, `{"libraries":[{"name":%q,"sources":[{"type":"disk","kind":"docs","origin":%q,"folder":%q}]}]}`,
		m.Name, origin, m.Folder)
	if err := os.WriteFile(config, text, 0o600); err != nil {
		return nil, err
	}
	return rig.Stdio(exec.CommandContext(ctx, e.binary, "--config", config, "--cache-dir", e.scratch))
}

func readLines[T any](file string) ([]T, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var values []T
	for line := range bytes.Lines(text) {
		var value T
		if err := json.Unmarshal(line, &value); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, len(values)+1, err)
		}
		values = append(values, value)
	}
	return values, nil
}
