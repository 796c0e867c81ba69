// Package definitions is the toolset for a library's JSON Schema, OpenAPI and
// Swagger documents: it lists, searches and shows their definitions.
package definitions

import (
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/endpoints"
)

// Instructions tell a model how the tools work together.
const Instructions = "Schemas: find a type or an operation with search_all_schemas, or browse with list_schemas and " +
	"list_definitions; then read it with get_definition."

// inLibrary is what every tool takes.
type inLibrary struct {
	library.Argument
	endpoints.FormatArgs
}

type inSchema struct {
	Schema string `json:"schema" doc:"A name from list_schemas; optional if there is one"`
}

type byKeyword struct {
	Keyword string `json:"keyword" required:"true" doc:"Words, or a pattern with * and ?; separate alternatives with |"`
	tool.PageArgs
}

// Tools returns the five schema tools for the libraries of a collection.
func Tools(collection library.Collection, jsonByDefault bool) []tool.Tool {
	t := toolset{map[*library.Library]*catalogs{}, jsonByDefault}
	for _, lib := range collection.Libraries {
		t.catalogs[lib] = &catalogs{}
	}
	return []tool.Tool{
		library.NewTool(collection, tool.Definition{
			Name:        "list_schemas",
			Description: "List the JSON Schema, OpenAPI and Swagger documents, each with its title and size.",
		}, t.listSchemas),
		library.NewTool(collection, tool.Definition{
			Name:        "list_definitions",
			Description: "List the definitions of a schema: its types, and operations such as GET /pets. For a large one, search instead.",
		}, t.listDefinitions),
		library.NewTool(collection, tool.Definition{
			Name: "get_definition",
			Description: "Show a type or an operation with what it refers to. * marks a required field, and $ref(Name) a type " +
				"that is shown once or can be asked for. format=json gives the source as written.",
		}, t.getDefinition),
		library.NewTool(collection, tool.Definition{
			Name:        "search_definitions",
			Description: "Search one schema's definitions by name, field, enum value and description, best first.",
		}, t.searchDefinitions),
		library.NewSearchTool(collection, tool.Definition{
			Name:        "search_all_schemas",
			Description: "Search the definitions of every schema by name, field, enum value and description, best first.",
		}, t.searchAll),
	}
}
