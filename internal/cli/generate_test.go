package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/generate/sample"
)

func TestGenerateAndInit(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("APISHELF_CACHE_DIR", t.TempDir())
	fixture.Write(t, "petstore.yaml", sample.Spec)
	fixture.Write(t, "fix.yaml", "{overlay: 1.1.0, actions: [{target: $.info.title, update: Mended}]}")
	for _, step := range []struct {
		args        string
		code        int
		says        string
		file, holds string
	}{
		{"-mode=proxy -spec petstore.yaml -out gen -module github.com/me/petstore-mcp", 0, "./petstore-mcp", "gen/go.mod", "github.com/me/petstore-mcp"},
		{"generate --spec petstore.yaml --out-dir gen --read-only", 0, "3 tools", "gen/petstoremcp/petstoremcp.mcp.go", "ReadOnly: true"},
		{"generate --spec shop=petstore.yaml --tools search", 0, "search mode", "generated/shopmcp/shopmcp.mcp.go", "RegisterShopClient"},
		{"-spec petstore.yaml -mode companion -out gen/pets", 0, "pets.RegisterPetstoreClient", "gen/pets/pets.mcp.go", `"petstore_listBooks"`},
		{"-mode=companion -spec petstore.yaml -out gen/pets -prefix=", 0, "5 tools", "gen/pets/pets.mcp.go", `"listBooks"`},
		{"init starter", 0, "./bookshop-mcp", "starter/openapi.yaml", "Bookshop"},
		{"init starter", exitFailure, "--force", "starter/main.go", "sample.Handler()"},
		{"init gen --force", 0, "./petstore-mcp", "gen/main.go", "sample.Handler()"},
		{"-spec petstore.yaml -out plain", 0, "./petstore-mcp", "plain/go.mod", "petstore-mcp"},
		{"generate --spec petstore.yaml --out-dir whole --max-result-chars 0", 0, "5 tools", "whole/petstoremcp/petstoremcp.mcp.go", "MaxResultChars: -1"},
		{"generate --spec petstore.yaml --out-dir pairs --token-param audience=shop --token-param petstore=tenant=7", 0, "tools", "pairs/petstoremcp/petstoremcp.mcp.go", "--token-param audience=shop --token-param tenant=7\n"},
		{"generate --spec petstore.yaml --out-dir again --read-only --force", 0, "3 tools", "again/petstoremcp/petstoremcp.mcp.go", "//go:generate apishelf generate --spec ../../petstore.yaml --out-dir .. --read-only\n"},
		{"generate --spec petstore.yaml --out-dir again --overlay fix.yaml", 0, "5 tools", "again/petstoremcp/spec/openapi.json", `"Mended"`},
		{"generate --spec petstore.yaml --out-dir again --overlay fix.yaml", 0, "5 tools", "again/petstoremcp/petstoremcp.mcp.go", "--out-dir .. --overlay ../../fix.yaml\n"},
		{"generate --spec petstore.yaml --overlay=", exitFailure, "an overlay must be", "", ""},
		{"generate --spec petstore.yaml --server-url example.com", exitUsage, "--server-url", "", ""},
		{"-mode=proxy", exitUsage, "needs a --spec", "", ""},
		{"generate --spec petstore.yaml --header A:b", exitUsage, "unknown flag", "", ""},
	} {
		var output strings.Builder
		code := Run(t.Context(), strings.Fields(step.args), Streams{In: strings.NewReader(""), Out: &output, Err: &output})
		written, _ := os.ReadFile(step.file)
		if code != step.code || !strings.Contains(output.String(), step.says) || !strings.Contains(string(written), step.holds) {
			t.Errorf("%s: want exit code %d, %q and %q in %s; got %d and %s", step.args, step.code, step.says, step.holds, step.file, code, &output)
		}
	}
}

func TestGenerateNamesTheFolderUnderGoGenerate(t *testing.T) {
	module := filepath.Join(t.TempDir(), "pets-mcp")
	fixture.Fill(t, module, "petsmcp/pets.yaml", sample.Spec)
	t.Chdir(filepath.Join(module, "petsmcp"))
	t.Setenv("APISHELF_CACHE_DIR", t.TempDir())
	var output strings.Builder
	Run(t.Context(), strings.Fields("generate --spec pets.yaml --out-dir .."), Streams{In: strings.NewReader(""), Out: &output, Err: &output})
	for _, want := range []string{"pets-mcp: 5 tools", `pets-mcp"` + "\n  go mod tidy"} {
		if !strings.Contains(output.String(), want) {
			t.Errorf("want %q in:\n%s", want, &output)
		}
	}
}

func TestGenerateRecordsASavedName(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("APISHELF_CACHE_DIR", t.TempDir())
	fixture.Home(t)
	const overlay = "{overlay: 1.1.0, actions: [{target: $.info.title, update: Mended}]}"
	fixture.Fill(t, ".", "books.yaml", sample.Spec, "saved.yaml", overlay, "more.yaml", overlay)
	var output strings.Builder
	for _, args := range []string{"add shop books.yaml --overlay saved.yaml --server-url http://127.0.0.1:1", "generate --spec shop --overlay more.yaml"} {
		Run(t.Context(), strings.Fields(args), Streams{In: strings.NewReader(""), Out: &output, Err: &output})
	}
	written, _ := os.ReadFile("generated/shopmcp/shopmcp.mcp.go")
	if want := "generate --spec shop --out-dir .. --overlay ../../more.yaml\n"; !strings.Contains(string(written), want) {
		t.Errorf("the package lacks %q after:\n%s", want, &output)
	}
}
