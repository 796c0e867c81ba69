package inputs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/apishelf/apishelf/bench/internal/stock"
)

// prose draws sentences from the descriptions in a real spec, so that words are as common or rare as in real text.
type prose struct {
	*rand.Rand
	sentences [][]byte
}

func newProse(ctx context.Context) (*prose, error) {
	spec, err := stock.Spec(ctx, "docusign.net.json")
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(spec)
	return &prose{rand.New(rand.NewPCG(1, 1)), regexp.MustCompile(`[A-Z][a-z]+( [A-Za-z0-9,-]+){6,}\.`).FindAll(text, -1)}, err
}

func (p *prose) sentence() []byte { return p.sentences[p.IntN(len(p.sentences))] }

// page returns page n of a manual in Markdown.
func (p *prose) page(n, pages int) []byte {
	page := fmt.Appendf(nil, "---\ntitle: Page %d\n---\n\n%s\n", n, p.sentence())
	for step := range 5 {
		page = fmt.Appendf(page, "\n## Step %d\n\n%s %s\n%s %s\n\n```sh\nrun --job job%d\n```\n",
			step, p.sentence(), p.sentence(), p.sentence(), p.sentence(), p.IntN(pages))
	}
	return page
}

// Docs returns a folder of Markdown pages of about 2 KB. Page 7 is part-0/page-7.md, and has a section "Step 2".
func Docs(ctx context.Context, pages int) (string, error) {
	return keep(fmt.Sprintf("docs-%d", pages), func(folder string) error {
		p, err := newProse(ctx)
		for n := 0; n < pages && err == nil; n++ {
			err = write(filepath.Join(folder, fmt.Sprintf("part-%d/page-%d.md", n/100, n)), p.page(n, pages))
		}
		return err
	})
}

// Reference returns a folder with the .NET XML documentation of types Client0, Client1 and so on, each with methods Send0 to Send9.
func Reference(ctx context.Context, types int) (string, error) {
	return keep(fmt.Sprintf("reference-%d", types), func(folder string) error {
		p, err := newProse(ctx)
		if err != nil {
			return err
		}
		text := []byte("<doc><assembly><name>Shop</name></assembly><members>\n")
		for n := range types {
			name := fmt.Sprintf("Shop.Area%d.Client%d", n/50, n)
			text = fmt.Appendf(text, "<member name=\"T:%s\"><summary>%s</summary></member>\n", name, p.sentence())
			for m := range 10 {
				text = fmt.Appendf(text, "<member name=\"M:%s.Send%d(System.String)\"><summary>%s</summary><param name=\"id\">%s</param></member>\n",
					name, m, p.sentence(), p.sentence())
			}
		}
		return write(filepath.Join(folder, "Shop.xml"), append(text, "</members></doc>\n"...))
	})
}

// Orders returns a folder with orders.jsonl, whose records have about 290 bytes, and edited.jsonl, in which a third differ.
func Orders(records int) (string, error) {
	return keep(fmt.Sprintf("orders-%d", records), func(folder string) error {
		random := rand.New(rand.NewPCG(1, 1))
		statuses := []string{"open", "paid", "void"}
		var text []byte
		for n := range records {
			text = fmt.Appendf(text, `{"id":%d,"customer":{"name":"Customer %d","city":"Malmö"},"lines":[{"sku":"S%d","quantity":1},`+
				`{"sku":"S%d","quantity":2},{"sku":"S%d","quantity":3}],"status":%q,"note":%q,"total":%d}`+"\n", n, random.IntN(9999),
				random.IntN(999), random.IntN(999), random.IntN(999), statuses[random.IntN(3)], strings.Repeat("ring the bell twice ", 5), random.IntN(500))
		}
		return errors.Join(write(filepath.Join(folder, "orders.jsonl"), text),
			write(filepath.Join(folder, "edited.jsonl"), bytes.ReplaceAll(text, []byte(`"void"`), []byte(`"lost"`))))
	})
}

func write(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}
