package docs_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/library/librarytest"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tool/tooltest"
	"github.com/apishelf/apishelf/internal/tools/docs"
)

var hitLine = regexp.MustCompile(`(?m)^(\S+?):\d+ ?(.*)$`)

// expectFirst checks the file of the first hit for each query.
func expectFirst(t *testing.T, files map[string]string, want map[string]string) {
	t.Helper()
	s := librarytest.Serve(t, docs.Tools, files)
	for query, file := range want {
		answer := s.Call(fmt.Sprintf(`search_docs {"query":%q}`, query))
		if hit := hitLine.FindStringSubmatch(answer); hit == nil || hit[1] != file {
			t.Errorf("%s: want %s first in:\n%s", query, file, answer)
		}
	}
}

func TestEveryKindOfQueryIsRanked(t *testing.T) {
	files := map[string]string{"z/makeKettle.md": "# makeKettle\n\n`makeKettle(options)` builds one. Its hot water is for tea.\n"}
	for i := range 40 {
		files[fmt.Sprintf("guide/%02d.md", i)] = fmt.Sprintf("# Guide %d\n\nStart as usual, with hot water.\n\n    k = makeKettle()\n", i)
	}
	files["z/options.md"] = "# Options\n\n## kettle.lidColour\n\nA paint.\n"
	files["guide/paint.md"] = "# Paint\n\nSet lidColour or knobColour.\n"
	files["z/water.md"] = "# Hot water\n\nHot water scalds.\n"
	expectFirst(t, files, map[string]string{
		"makeKettle()":                   "z/makeKettle.md",
		"how to call makeKettle(42)?":    "z/makeKettle.md",
		"lidColour|spoutColour":          "z/options.md",
		"makeKettle|makePot":             "z/makeKettle.md",
		"makeKettle()|makePot()":         "z/makeKettle.md",
		`\bmakeKettle\b`:                 "z/makeKettle.md",
		`"hot water"`:                    "z/water.md",
		"scalding milk|boiling oil":      "z/water.md",
		`water scalds us in C:\mugs\big`: "z/water.md",
	})
}

func TestGuideComesBeforeOtherGenres(t *testing.T) {
	const match = "# Descaling\n\nDescaling takes vinegar. Descaling is easy: "
	files := map[string]string{
		"guide/care.md":              "# Care\n\nWipe it.\n\n## Descaling\n\nUse vinegar for descaling.\n",
		"guide/lid.md":               "# Lid\n",
		"CHANGELOG.md":               "# Changelog\n\n## 2.1\n\n### Descaling\n\nDescaling with vinegar was added.\n",
		"releases/v3.0.md":           match + "three",
		"blog/tips.md":               match + "a post",
		"de/guide/care.md":           match + "Entkalken",
		"guide/care.fr.md":           match + "détartrer",
		"versions/version-1/care.md": match + "as ever",
	}
	expectFirst(t, files, map[string]string{
		"descaling":                "guide/care.md",
		"descal.*g":                "guide/care.md",
		"when was descaling added": "CHANGELOG.md",
		"descaling blog":           "blog/tips.md",
		"descaling Entkalken":      "de/guide/care.md",
		"descaling in version 1":   "versions/version-1/care.md",
	})
}

func TestNamesAloneDemoteNothing(t *testing.T) {
	for _, name := range []string{"db/lid.md", "v1/lid.md", "cli/history.md", "settings/changelog.md"} {
		expectFirst(t, map[string]string{name: "# Lid\n\nOil the hinge. A hinge squeaks.\n", "care.md": "# Care\n\nOil the hinge and wipe the pot.\n"},
			map[string]string{"hinge": name})
	}
	expectFirst(t, map[string]string{"v1.9/lid.md": "# Hinge\n", "v1.10/lid.md": "# Hinge\n\nOil it.\n"}, map[string]string{"hinge": "v1.10/lid.md"})
}

func TestSynonymCountsForLess(t *testing.T) {
	files := map[string]string{"a.md": "# Uninstall\n\nUninstall it.\n", "b.md": "# Folders\n\nIn a folder.\n", "c.md": "# Directories\n\nIn a directory.\n"}
	expectFirst(t, files, map[string]string{"remove": "a.md", "directory": "c.md", "folder": "b.md"})
}

func TestEntryIsFoundByItsTerm(t *testing.T) {
	s := librarytest.Serve(t, docs.Tools, map[string]string{
		"all.md":   "# Settings\n\n`boilTime`\n: Seconds until the click.\n\n`lidColour`\n: A paint.\n\nThat is all.\n",
		"guide.md": "# Guide\n\nSet boilTime, then wait for the boilTime to pass.\n",
		"cli.rst":  "Options\n=======\n\n.. option:: -q\n.. option:: --quiet\n\n   No whistle.\n\n.. option:: --loud\n\n   A siren.\n",
	})
	s.Expect(`search_docs {"query":"boilTime"}`, "whole\nall.md:3 Settings > boilTime\n", "Seconds until", "guide.md", "!A paint")
	s.Expect(`get_chapters {"file_path":"all","headings":["lidColour"]}`, "A paint.", "!Seconds", "!That is all")
	s.Expect(`get_chapters {"file_path":"cli","headings":["-q"]}`, "No whistle.", "!siren")
}

func TestDefinitionComesBeforeUse(t *testing.T) {
	filler := strings.Repeat("Some other words.\n", 40)
	commented := func(key string) string { return "# Seconds.\n" + key + "\n" }
	for name, definition := range map[string]string{
		"row":          "| Key | Use |\n|---|---|\n| `boil_time` | Seconds. |\n",
		"flag":         "| `-b, --boil-time <n>` | Seconds. |\n",
		"item":         "- **boil_time:** Seconds.\n",
		"mkdocstrings": "::: kettle.boil_time\n",
		"autodoc":      "```{eval-rst}\n.. autofunction:: boil_time\n```\n",
		"yaml":         "```\n" + commented("a: 1") + commented("[ boil_time: <int> ]") + commented("b: 1") + "```\n",
		"toml":         "```\n" + commented("a = 1") + commented("boil_time = 3") + commented("b = 1") + "```\n",
	} {
		expectFirst(t, map[string]string{
			name + ".md": "# Settings\n\n" + definition + "\n" + filler,
			"guide.md":   "# Guide\n\nSet boil_time first.\n",
			"example.md": "# Example\n\n```\n" + commented("boil_time: 3") + "```\n",
			"steps.md":   "# Steps\n\n- **boil_time is next**\n",
		}, map[string]string{"boilTime": name + ".md"})
	}
}

func TestDefinitionIsFoundAtTheEndOfALongTable(t *testing.T) {
	files := map[string]string{
		"flags.md": "# Flags\n\n" + strings.Repeat("| `--other` | Something else. |\n", 500) + "| `--simmer` | Keeps it warm. |\n",
		"guide.md": "# Guide\n\nPass --simmer first.\n",
	}
	for i := range 40 {
		files[fmt.Sprintf("short%d.md", i)] = "# Short\n\n- `lid`: A cover.\n"
	}
	expectFirst(t, files, map[string]string{"--simmer": "flags.md"})
}

func TestStartOfAPageComesBeforeALaterSection(t *testing.T) {
	expectFirst(t, map[string]string{
		"a.md": "# Lid\n\nWipe it well.\n\n## Knob\n\nOil the hinge.\n",
		"b.md": "# Lid\n\nOil that hinge.\n\n## Knob\n\nWipe it well.\n",
	}, map[string]string{"hinge": "b.md"})
}

func TestLabelOpensTheTextThatWasFound(t *testing.T) {
	s := librarytest.Serve(t, docs.Tools, nil)
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	for range 150 {
		text := pick("", "---\ntitle: A\n---\n")
		const passages = 5
		for i := range passages {
			heading := pick("Example", "example", "A > Example", "A", "(top)", "A (1 of 2)", "#1", "+", "", strings.Repeat("long ", 60))
			text += fmt.Sprintf("Some mark%d.\n\n"+pick("# %s\n\n", "## %s\n\n", "%s\n: "), i, heading)
		}
		s.Save("page.md", text)
		for i := range passages {
			mark := fmt.Sprintf("mark%d", i)
			label := hitLine.FindStringSubmatch(s.Call(`search_docs {"query":"` + mark + `"}`))[2]
			if opened := s.Call(fmt.Sprintf(`get_chapters {"file_path":"page.md","headings":[%q]}`, label)); !strings.Contains(opened, mark) {
				t.Fatalf("%q does not open %s in:\n%s", label, mark, text)
			}
		}
	}
}

func TestRepeatedHeadingIsNumbered(t *testing.T) {
	s := librarytest.Serve(t, docs.Tools, map[string]string{"a.md": "Opening.\n\n## Example\n\nOak.\n\n## Example\n\nElm.\n"})
	s.Expect(`search_docs {"query":"opening"}`, "a.md:1 (top)\n  Opening.", "!Oak")
	s.Expect(`search_docs {"query":"elm"}`, "a.md:7 Example (2 of 2)")
	for _, heading := range []string{"Example (2 of 2)", "example-1"} {
		s.Expect(`get_chapters {"file_path":"a.md","headings":["`+heading+`"]}`, "Elm.", "!Oak")
	}
	s.Expect(`get_chapters {"file_path":"a.md","headings":["Example (2 of 3)"]}`, "error: ")
}

func TestHeadingIsFoundByItsID(t *testing.T) {
	s := librarytest.Serve(t, docs.Tools, map[string]string{"a.md": "# A\n\n## First steps {#setup}\n\nOil it.\n\n## Setup {#later}\n\nRest.\n"})
	for _, arguments := range []string{`"a.md","headings":["#setup"]`, `"a.md","headings":["First steps {#setup}"]`, `"/docs/a.html#setup"`} {
		s.Expect(`get_chapters {"file_path":`+arguments+`}`, "Oil it.", "!Rest")
	}
	s.Expect(`get_chapters {"file_path":"a.md","headings":["later"]}`, "Rest.", "!Oil")
	s.Expect(`get_chapters {"file_path":"a.md"}`, "error: headings")
}

func TestPageIsFoundByItsLink(t *testing.T) {
	files := map[string]string{"guide/old.md": "---\nslug: renamed\naliases: [/legacy/start/]\n---\n"}
	for _, name := range []string{
		"index.md", "https.md", "api.md", "guide/setup.md", "de/guide/setup.md", "guide/_index.md", "02-tour/01-first steps.mdx",
		"modules/api/pages/options.adoc", "modules/ROOT/pages/safe.adoc", "lid.md", "docs/install.md",
	} {
		files[name] = "Text.\n"
	}
	s := librarytest.Serve(t, docs.Tools, files)
	for link, name := range map[string]string{
		"/docs/guide/setup/": "guide/setup.md",
		"https://example.com/en/latest/guide/setup.html?x=1#id": "guide/setup.md",
		"../guide/setup.md":                       "guide/setup.md",
		"/docs/de/guide/setup":                    "de/guide/setup.md",
		"https://example.com/latest/install.html": "docs/install.md",
		"lid.html#hinge":                          "lid.md",
		"https://example.com/":                    "index.md",
		"/guide/":                                 "guide/_index.md",
		"/tour/first%20steps":                     "02-tour/01-first steps.mdx",
		"/docs/guide/renamed":                     "guide/old.md",
		"renamed":                                 "guide/old.md",
		"/legacy/start/":                          "guide/old.md",
		"api:options.adoc":                        "modules/api/pages/options.adoc",
		"https://example.com/kettle/safe.html":    "modules/ROOT/pages/safe.adoc",
	} {
		s.Expect(fmt.Sprintf(`read_doc_file {"file_path":%q}`, link), "[this is "+name+"]")
	}
	s.Expect(`read_doc_file {"file_path":"setup.html"}`, "error: ", "could be de/guide/setup.md")
	for _, link := range []string{"/docs/guide/lid/", "/other/setup/", "https://example.com/nothing"} {
		s.Expect(fmt.Sprintf(`read_doc_file {"file_path":%q}`, link), "error: ")
	}
}

func TestShortBestSectionIsWhole(t *testing.T) {
	long := strings.Repeat("More words. ", 200)
	s := librarytest.Serve(t, docs.Tools, map[string]string{
		"a.md": "# Lid\n\nOil it:\n\n```sh\noil --all\n```\n\n## Knob\n\nTighten.\n",
		"b.md": "# Spout\n\nRinse.\n\n## Filter\n\n" + long + "Finis.\n",
	})
	s.Expect(`search_docs {"query":"lid"}`, "the first is shown whole\na.md:1 Lid\n  # Lid\n\n  Oil it:\n\n  ```sh\n  oil --all", "Tighten.")
	s.Expect(`search_docs {"query":"lid","offset":1}`, "!whole", "!## Knob")
	s.Expect(`search_docs {"query":"rinse"}`, "Rinse.\n  [get_chapters has the rest", "!whole")
	s.Expect(`search_docs {"query":"filter"}`, "b.md:5 Spout > Filter", "!whole", "!Finis")
	s.Budget = 0 // no limit, as in the shell
	s.Expect(`search_docs {"query":"lid"}`, "whole", "Tighten.")
}

func TestTextThatPagesShareComesOnce(t *testing.T) {
	files := map[string]string{"other.md": "# Other\n\nA word on vinegar, among many other words.\n"}
	for i := range 12 {
		files[fmt.Sprintf("p%d.md", i)] = "## Vinegar\n\nUse vinegar.\n"
	}
	hits := hitLine.FindAllStringSubmatch(librarytest.Serve(t, docs.Tools, files).Call(`search_docs {"query":"vinegar"}`), 2)
	if hits[1][1] != "other.md" {
		t.Errorf("the second hit is %s", hits[1][0])
	}
}

func TestLibrariesAreRankedTogether(t *testing.T) {
	collection := library.Collection{Named: true}
	for _, lib := range [][3]string{
		{"pots", "care.md", "# Care\n\nWipe it, and use no vinegar on the lid.\n"},
		{"pans", "guide/acid.md", "# Vinegar\n\nVinegar harms the lip.\n"},
	} {
		dir := t.TempDir()
		fixture.Fill(t, dir, lib[1], lib[2])
		one := library.FolderCollection(dir).Libraries[0]
		t.Cleanup(one.Folders[0].Close)
		one.Name = lib[0]
		collection.Libraries = append(collection.Libraries, one)
	}
	client := tooltest.Client{TB: t, Tools: docs.Tools(collection), Request: tool.Request{Budget: tool.DefaultBudget}}
	for arguments, want := range map[string]string{
		`"query":"vinegar"`:                        `(?s)^2 sections.*\n\[pans\] guide/acid.md:1 .*\n\[pots\] care.md:1 `,
		`"query":"vinegar|soda"`:                   `(?s)^2 sections.*\n\[pans\] .*\n\[pots\] `,
		`"query":"vinegar","path_pattern":"guide"`: `^1 section.*\n\[pans\] `,
		`"query":"vinegar","library":"pots"`:       `^1 section.*\ncare.md:1 `,
		`"query":"harm"`:                           `^1 section.*\n\[pans\] `,
		`"query":"vinegar","path_pattern":"none"`:  `^error: path_pattern`,
	} {
		if got := client.Call("search_docs {" + arguments + "}"); !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("%s:\n%s", arguments, got)
		}
	}
}
