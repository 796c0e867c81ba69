package toolname_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/tools/api/toolname"
)

func get(path, id string) *spec.Operation {
	return &spec.Operation{Method: "GET", Path: path, ID: id, Tags: []string{"Pet store"}}
}

func assign(style toolname.Style, operations ...*spec.Operation) map[*spec.Operation]string {
	return style.Assign([]toolname.Service{{Name: "zoo", Operations: operations}}, style.Builtin("query_result"))
}

func TestNames(t *testing.T) {
	const long = "warehouse/inventory.listEveryReservedPalletForTheRegionalDistributionCentreByAisle"
	for _, c := range []struct {
		style    toolname.Style
		id, want string
	}{
		{id: "listPets", want: "listPets"},
		{id: "issues/list-for-repo", want: "issues_list-for-repo"},
		{id: "", want: "get_pets_id"},
		{id: "ペット取得", want: "get_pets_id"},
		{id: "créer élève", want: "creer_eleve"},
		{id: "2fa.", want: "_2fa"},
		{id: "query_result", want: `query_result_\d{5}`},
		{id: long, want: `warehouse_inventory_listEvery_DistributionCentreByAisle_\d{5}`},
		{style: toolname.Style{Separator: "-", Prefix: "eu"}, want: "eu-get-pets-id"},
		{style: toolname.Style{Template: "{service}.{tag}_{method}_{path}"}, id: "x", want: "zoo_Pet_store_get_pets_id"},
	} {
		o := get("/pets/{id}", c.id)
		if got := assign(c.style, o)[o]; !regexp.MustCompile("^" + c.want + "$").MatchString(got) {
			t.Errorf("%q with %+v is named %s, want %s", c.id, c.style, got, c.want)
		}
	}
}

func TestSeveralServicesArePrefixedOnce(t *testing.T) {
	a, b := get("/a", "list"), get("/a", "list")
	services := []toolname.Service{{Name: "github", Operations: []*spec.Operation{a}}, {Name: "linear", Operations: []*spec.Operation{b}}}
	for _, template := range []string{"", "{service}_{operationId}"} {
		if names := (toolname.Style{Template: template}).Assign(services); names[a] != "github_list" || names[b] != "linear_list" {
			t.Errorf("template %q gives %s and %s", template, names[a], names[b])
		}
	}
}

func TestCollisions(t *testing.T) {
	derived := get("/0", "a.b")
	first := get("/1", "a_b")
	second := get("/2", "a_b")
	third := get("/3", "a_b")
	before := assign(toolname.Style{}, derived, first, third)
	after := assign(toolname.Style{}, derived, first, second, third)
	if after[first] != "a_b" {
		t.Errorf("the operationId that needs no change became %s", after[first])
	}
	if before[third] != after[third] || before[derived] != after[derived] {
		t.Errorf("adding an operation changed %v to %v", before, after)
	}
}

func TestBadStylesAreRefused(t *testing.T) {
	for want, style := range map[string]toolname.Style{
		"closest: {operationId}": {Template: "{operationid}"},
		"--tool-name-separator":  {Separator: "."},
		"tool prefix":            {Prefix: "a b"},
	} {
		if err := style.Check(config.API{}.Spelling()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", style, err, want)
		}
	}
}

func TestNamesAreAlwaysLegalAndDistinct(t *testing.T) {
	legal := regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]{0,63}$`)
	text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[aB1_./-]{0,3}`), rapid.StringMatching(`[aB_]{60,90}`))
	fixture.SeedProperties(t)
	rapid.Check(t, func(t *rapid.T) {
		style := toolname.Style{
			Separator: rapid.StringMatching(`[_-]{0,3}`).Draw(t, "separator"),
			Prefix:    rapid.StringMatching(`[a1-]{0,32}`).Draw(t, "prefix"),
		}
		limit := rapid.IntRange(24, 64).Draw(t, "limit")
		style, err := style.Within(limit, config.API{}.Spelling())
		if err != nil && len(style.Builtin("list_endpoints")) >= limit {
			return
		}
		var operations []*spec.Operation
		for _, id := range rapid.SliceOf(text).Draw(t, "ids") {
			operations = append(operations, get(text.Draw(t, "path"), id))
		}
		seen := []string{style.Builtin("query_result")}
		for _, name := range assign(style, operations...) {
			if !legal.MatchString(name) || len(name) > limit || slices.Contains(seen, name) || !strings.Contains(name, style.Prefix) {
				t.Fatalf("%q is illegal, too long, repeated or without its prefix", name)
			}
			seen = append(seen, name)
		}
	})
}
