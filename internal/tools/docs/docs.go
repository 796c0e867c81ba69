// Package docs serves a library's Markdown and MDX files: an index to browse,
// whole files or single chapters to read, and a search.
//
// Nothing is read until a tool needs it, and a file is read again only when it
// has changed. Only a search by words waits for an index.
package docs

import (
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/tool"
)

// Instructions teach a model how the tools work together.
const Instructions = "Documentation: find sections with search_docs, or browse with get_doc_index and get_file_toc; " +
	"then read only those with get_chapters."

type indexInput struct{ library.Argument }

type subIndexInput struct {
	library.Argument
	Path   string `json:"path" required:"true" doc:"Folder, as the index shows it"`
	Offset int    `json:"offset" min:"0" doc:"Entries to skip"`
}

type fileInput struct {
	library.Argument
	FilePath string `json:"file_path" required:"true" doc:"As the index or a search shows it, or a link of the site"`
	Page     int    `json:"page" min:"1" doc:"Page of a long answer"`
}

type tocInput struct {
	fileInput
	IncludeAbstracts bool `json:"include_abstracts" doc:"Add each section's first sentences"`
}

type chaptersInput struct {
	fileInput
	Headings []string `json:"headings" doc:"Each a heading, an #id, or \"Parent > Heading\" as a search shows it"`
}

type searchInput struct {
	library.SearchArgument
	Query       string `json:"query" required:"true" doc:"Words, a \"quoted phrase\" or a regular expression"`
	PathPattern string `json:"path_pattern" doc:"Folder, file or glob, such as guides/**/*.md"`
	Offset      int    `json:"offset" min:"0" doc:"Entries to skip"`
}

// Tools returns the documentation tools for the libraries of a collection. It reads no file.
func Tools(collection library.Collection) []tool.Tool {
	view := library.NewView(collection, newCorpus)
	return []tool.Tool{
		library.ViewTool(view, "get_doc_index", "List the documentation's files and folders, with titles.", (*corpus).index),
		library.ViewTool(view, "get_sub_index", "List one folder of the documentation.", (*corpus).subIndex),
		library.ViewTool(view, "read_doc_file", "Read a whole documentation file. For a part, use get_chapters.", (*corpus).read),
		library.ViewTool(view, "get_file_toc", "List a documentation file's headings.", (*corpus).toc),
		library.ViewTool(view, "get_chapters", "Read the sections under the given headings, with their subsections.", (*corpus).chapters),
		library.SearchTool(view, "search_docs", "Search the documentation: the best sections, with file, heading and snippet.", search),
	}
}
