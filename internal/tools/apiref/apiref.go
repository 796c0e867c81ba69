// Package apiref serves a library's API reference, read from TypeDoc JSON, .NET
// XML documentation and Go source into one model.
//
// Nothing is read until a tool needs it, and a file is read again only when it has changed.
package apiref

import (
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/tool"
)

// Instructions teach a model how the tools work together.
const Instructions = "API reference: find a symbol with search_api, or browse with get_api_index; " +
	"get_api_type lists a type's members, and get_api_member gives one in full."

// scope is the part of every input that narrows where to look.
type scope struct {
	Package string `json:"package" doc:"Package, assembly or namespace"`
}

type indexInput struct {
	library.Argument
	scope
	Page int `json:"page" min:"1" doc:"Page of a long answer"`
}

type typeInput struct {
	TypeName string `json:"type_name" required:"true" doc:"Simple or qualified"`
	indexInput
}

type memberInput struct {
	typeInput
	MemberName string `json:"member_name" required:"true" doc:"Its name, or \"constructor\""`
}

type searchInput struct {
	Query string `json:"query" required:"true" doc:"Words, a name, \"exact text\", or a pattern for names such as Get*|Set*"`
	library.SearchArgument
	scope
	Offset int `json:"offset" min:"0" doc:"Entries to skip"`
}

// Tools returns the API reference tools for the libraries of a collection. It reads no file.
func Tools(collection library.Collection) []tool.Tool {
	view := library.NewView(collection, newCatalog)
	return []tool.Tool{
		library.ViewTool(view, "get_api_index", "List the API reference's packages, types and functions.", (*catalog).index),
		library.ViewTool(view, "get_api_type", "Read a type with a list of its members, or a function, constant or package comment.", (*catalog).showType),
		library.ViewTool(view, "get_api_member", "Read one member of a type: every overload, with parameters and examples.", (*catalog).showMember),
		library.SearchTool(view, "search_api", "Search the API reference's names and comments, best first.", searchAPI),
	}
}
