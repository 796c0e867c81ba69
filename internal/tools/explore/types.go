package explore

import (
	"errors"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/render"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/openapi/typegen"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/endpoints"
)

type typesInput struct {
	endpoints.ScopeArgs
	Language string `json:"language" doc:"typescript (the default) or go"`
	endpoints.EndpointArgs
	Schema  string `json:"schema" doc:"A named schema"`
	Tag     string `json:"tag" doc:"Every endpoint with this tag"`
	Package string `json:"package" doc:"The Go package's name"`
	Offset  int    `json:"offset" min:"0" doc:"Declarations to skip, to continue a long answer"`
}

func (e *explorer) generateTypes() tool.Tool {
	def := e.Define("generate_types", "Write TypeScript or Go types for an endpoint, a schema or a tag, with every type that they refer to. "+
		"With none of those, for the whole spec.")
	return endpoints.Reading(e.Browser, def, func(in typesInput, apis []*endpoints.Index, out render.Output) (string, error) {
		opts, err := in.options(apis[0])
		if err != nil {
			return "", err
		}
		code, err := typegen.Generate(apis[0].Spec, opts)
		if err != nil {
			return "", err
		}
		// The notice and JSON's escapes take room that a page does not count.
		for room := out.Budget; ; room -= room / 8 {
			page, err := code.Page(in.Offset, room)
			answer := writeCode(page, opts.Language, out)
			if err != nil || out.Budget.Fits(answer) || room < 8 {
				return answer, err
			}
		}
	})
}

func (in typesInput) options(a *endpoints.Index) (typegen.Options, error) {
	language, err := typegen.ParseLanguage(in.Language)
	if err != nil {
		return typegen.Options{}, err
	}
	opts := typegen.Options{Language: language, Package: in.Package}
	if in.Method != "" && in.Path == "" {
		return opts, errors.New("path: is required with method")
	}
	if strings.TrimSpace(in.Path+in.Schema+in.Tag) == "" {
		opts.Operations = a.Spec.Operations()
		opts.Definitions = a.Spec.Definitions()
		return opts, nil
	}
	withTag, err := endpoints.Tagged([]*endpoints.Index{a}, in.Tag)
	if err != nil {
		return opts, err
	}
	opts.Operations = a.Spec.Filter(func(op *spec.Operation) bool { return withTag[op] }).Operations()
	if in.Path != "" {
		op, err := a.Find(in.EndpointArgs)
		if err != nil {
			return opts, err
		}
		if !withTag[op] {
			opts.Operations = slices.Insert(opts.Operations, 0, op)
		}
	}
	if in.Schema != "" {
		found, err := a.Spec.Definition(in.Schema)
		if err != nil {
			return opts, err
		}
		opts.Definitions = []spec.Definition{found}
	}
	return opts, nil
}

// writeCode puts the notice of a stale copy in a comment, so that the text still compiles.
func writeCode(code string, language typegen.Language, out render.Output) string {
	if !out.JSON && out.Stale != "" {
		return "// " + prose.Clip(out.Stale, 500) + "\n\n" + code
	}
	return render.Write(out, struct {
		Language typegen.Language `json:"language"`
		Code     string           `json:"code"`
	}{language, code}, func() string { return code })
}
