package rank_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/apishelf/apishelf/internal/text/rank"
)

// index builds an index of documents written as "title|body".
func index(documents ...string) *rank.Index {
	builder := rank.NewBuilder(rank.Field{Weight: 3, Cover: 0.5}, rank.Field{Weight: 1})
	for _, document := range documents {
		builder.Add(strings.SplitN(document, "|", 2)...)
	}
	return builder.Build()
}

func docs(result rank.Result) []int {
	var found []int
	for _, hit := range result.Hits {
		found = append(found, hit.Doc)
	}
	return found
}

func TestGroupLiftsItsDocuments(t *testing.T) {
	builder := rank.NewBuilder(rank.Field{Weight: 1})
	for _, group := range [][]string{{"cache", "pets"}, {}, {"cache", "disk"}} {
		for _, text := range group {
			builder.Add(text)
		}
		builder.EndGroup()
	}
	if got := docs(builder.Build().Search("disk cache", rank.Options{GroupShare: 0.3})); !slices.Equal(got, []int{3, 2, 0}) {
		t.Errorf("got %v", got)
	}
}

func TestCloseness(t *testing.T) {
	near := "a disk for the cache"
	far := "a disk, and at the very end the cache"
	result := index("|"+near, "|"+far).Search("disk cache", rank.Options{})
	if got := []float64{result.Closeness(near, 20), result.Closeness(far, 20), result.Closeness("end", 20)}; !slices.Equal(got, []float64{1, 0.5, 0}) {
		t.Errorf("got %v", got)
	}
}

func TestRanking(t *testing.T) {
	for _, c := range []struct {
		name, query string
		documents   []string
		want        []int
	}{
		{"title before body", "cache", []string{"Storage|cache", "Cache|storage", "Other"}, []int{1, 0}},
		{"inflections", "deleting policies", []string{"Pets", "Delete a policy"}, []int{1}},
		{"plural abbreviation", "vm", []string{"Pets", "List VMs"}, []int{1}},
		{"own spelling first", "followers", []string{"following", "follower"}, []int{1, 0}},
		{"all words before one repeated", "disk cache", []string{"A|cache cache cache cache", "B|disk and cache", "C|disk"}, []int{1, 0, 2}},
		{"covered title first", "create issue", []string{"Create an issue comment|issue", "Create an issue"}, []int{1, 0}},
		{"parts of identifiers", "proxy", []string{"HTTPProxyError", "no_proxy", "approximate"}, []int{1, 0}},
		{"whole identifier first", "userList", []string{"listUser", "user_list"}, []int{1, 0}},
		{"identifier in lower case", "getuserids", []string{"getUser", "getUserIDs"}, []int{1}},
		{"compound typed apart", "web hook", []string{"Pets", "Webhooks"}, []int{1}},
		{"stop words match nothing", "the pets", []string{"The owner", "Pets"}, []int{1}},
		{"a name that is a stop word", "then", []string{"catch|then", "then"}, []int{1}},
		{"missing letter", "repostory", []string{"Report", "Repository"}, []int{1}},
		{"swapped letters", "lsit", []string{"Get", "List"}, []int{1}},
		{"two typos", "subskribtion", []string{"Pets", "subscription"}, []int{1}},
		{"a known word is no typo", "card", []string{"Cart", "Card"}, []int{1}},
		{"numeronym", "i18n", []string{"Installation", "Internationalisation"}, []int{1}},
		{"abbreviation", "auth", []string{"Pets", "Authentication"}, []int{1}},
		{"end of a compound", "Konto", []string{"Rechnung", "Benutzerkonto"}, []int{1}},
		{"accents", "creer RESUME", []string{"Pets", "Créer un re\u0301sume\u0301"}, []int{1}},
		{"sharp s", "strasse", []string{"Weg", "Straße"}, []int{1}},
		{"full width", "ＡＰＩ", []string{"Pets", "API"}, []int{1}},
		{"Russian endings", "пользователя", []string{"Заказы", "Список пользователей"}, []int{1}},
		{"Chinese", "删除用户", []string{"获取订单", "获取用户列表", "删除指定用户"}, []int{2, 1}},
		{"Japanese beside Latin", "ユーザー api", []string{"注文を取得", "APIでユーザーを作成する"}, []int{1}},
		{"Korean particles", "사용자", []string{"주문 목록", "사용자를 삭제"}, []int{1}},
		{"Thai", "ผู้ใช้", []string{"คำสั่ง", "ลบผู้ใช้งาน"}, []int{1}},
		{"equals keep their order", "pet", []string{"Pet", "Pet", "Pet"}, []int{0, 1, 2}},
		{"no words", " ?! ", []string{"Pet"}, nil},
		{"no documents", "pet", nil, nil},
	} {
		if got := docs(index(c.documents...).Search(c.query, rank.Options{})); !slices.Equal(got, c.want) {
			t.Errorf("%s: %q found %v, want %v", c.name, c.query, got, c.want)
		}
	}
}

func TestOptions(t *testing.T) {
	ix := index("Remove pet", "Delete pet", "Add pet", "Owner")
	for name, c := range map[string]struct {
		opts  rank.Options
		want  []int
		total int
	}{
		"limit":  {rank.Options{Limit: 1}, []int{1}, 3},
		"filter": {rank.Options{Filter: func(doc int) bool { return doc != 1 }}, []int{0, 2}, 2},
		"prior":  {rank.Options{Prior: func(doc int) float64 { return float64(1 + 100*(doc/2)) }}, []int{2, 1, 0}, 3},
		"synonym": {rank.Options{Interpret: func(word string) rank.Sense {
			if word == "delete" {
				return rank.Sense{Weight: 1, Synonyms: []rank.Synonym{{Word: "add", Weight: 0.8}}}
			}
			return rank.Sense{Weight: 1}
		}}, []int{1, 2, 0}, 3},
	} {
		result := ix.Search("delete pet", c.opts)
		if got := docs(result); !slices.Equal(got, c.want) || result.Total != c.total {
			t.Errorf("%s: found %v of %d, want %v of %d", name, got, result.Total, c.want, c.total)
		}
	}
}

func TestHasAndCorrect(t *testing.T) {
	ix := index("Retrieve a subscription|trial_period_days", "Authentication")
	for token, want := range map[string]bool{"retrieving": true, "trialPeriodDays": true, "trial_days": false, "pet": false} {
		if ix.Has(token) != want {
			t.Errorf("Has(%q) is not %v", token, want)
		}
	}
	for word, want := range map[string]string{"retrievve": "retrieve", "subscriptions": "subscriptions", "auth": "auth", "zebra": "zebra"} {
		if got := ix.Correct(word); got != want {
			t.Errorf("Correct(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestScoresCompareAcrossIndexes(t *testing.T) {
	partial := index(append([]string{"Create"}, slices.Repeat([]string{"Other"}, 500)...)...)
	whole := index("Create invoice", "List invoices")
	a := partial.Search("create invoice", rank.Options{})
	b := whole.Search("create invoice", rank.Options{})
	if a.Hits[0].Score >= b.Hits[0].Score {
		t.Errorf("half the query scores %v, all of it %v", a.Hits[0].Score, b.Hits[0].Score)
	}
}

func TestLimitGivesTheHeadOfTheFullRanking(t *testing.T) {
	documents := corpus(500)
	ix := index(documents...)
	var group sync.WaitGroup
	for limit := 1; limit <= 30; limit++ {
		group.Go(func() {
			query := documents[limit][:30]
			all := ix.Search(query, rank.Options{})
			head := ix.Search(query, rank.Options{Limit: limit})
			if head.Total != len(all.Hits) || !slices.Equal(head.Hits, all.Hits[:min(limit, len(all.Hits))]) {
				t.Errorf("limit %d differs from the full ranking of %q", limit, query)
			}
		})
	}
	group.Wait()
}

func TestSnippet(t *testing.T) {
	filler := strings.Repeat("lorem ipsum ", 20)
	for _, c := range []struct{ query, text, want string }{
		{"cache", "A short\n cache text.", "A short cache text."},
		{"disk cache", "cache " + filler + "disks are cached " + filler, "…disks are cached lorem…"},
		{"title", filler, "lorem ipsum lorem ipsum lorem…"},
		{"用户", strings.Repeat("天", 30) + "用户" + strings.Repeat("地", 30), "…天天用户地地地地地…"},
	} {
		if got := index("Title|"+c.text).Search(c.query, rank.Options{}).Snippet(c.text, 30); got != c.want {
			t.Errorf("snippet for %q is %q, want %q", c.query, got, c.want)
		}
	}
}

func FuzzSearch(f *testing.F) {
	f.Add("getHTTPProxy_v2 用户\u0301 a-\u0301", "proxy 用", 10)
	f.Add("\xff\u0301x_", "xyzw", 0)
	f.Fuzz(func(t *testing.T, text, query string, width int) {
		result := index("|"+text).Search(query, rank.Options{})
		if len(result.Hits) > 0 && !(result.Hits[0].Score > 0) {
			t.Errorf("score %v", result.Hits[0].Score)
		}
		if snippet := result.Snippet(text, width&0xff); utf8.ValidString(text) && !utf8.ValidString(snippet) {
			t.Errorf("snippet %q cuts a character", snippet)
		}
	})
}

// corpus makes sections whose words are as unevenly common as those of real prose.
func corpus(sections int) []string {
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.1, 8, 60_000)
	documents := make([]string, sections)
	for i := range documents {
		var text strings.Builder
		for word := range 100 {
			for n := zipf.Uint64() + 400; n > 0; n /= 20 {
				text.WriteString([]string{"ba", "c", "de", "f", "gi", "h", "jo", "k", "lu", "m", "na", "p", "qe", "r", "si", "t", "vo", "w", "xu", "z"}[n%20])
			}
			text.WriteByte(' ')
			if word == 3 {
				text.WriteByte('|')
			}
		}
		documents[i] = text.String()
	}
	return documents
}

func BenchmarkBuild(b *testing.B) {
	documents := corpus(40_000)
	b.SetBytes(int64(len(strings.Join(documents, ""))))
	for b.Loop() {
		index(documents...)
	}
}

func BenchmarkSearch(b *testing.B) {
	documents := corpus(40_000)
	ix := index(documents...)
	title, _, _ := strings.Cut(documents[1], "|")
	for name, query := range map[string]string{"words": title, "typo": "dedeqesivoo"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				ix.Search(query, rank.Options{Limit: 10})
			}
		})
	}
}

func TestNoGuessAtAWordOfTheIndexBeside(t *testing.T) {
	ix := index("Texts|")
	if ix.Search("tests", rank.Options{}).Total != 1 {
		t.Error("an unknown word was not guessed at")
	}
	if ix.Search("tests", rank.Options{Beside: []*rank.Index{index("Tests|")}}).Total != 0 {
		t.Error("a known word was taken for a misspelling")
	}
}
