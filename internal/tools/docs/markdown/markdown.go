// Package markdown is the former name of package outline.
package markdown

import "github.com/apishelf/apishelf/internal/tools/docs/outline"

// Page is [outline.Page].
type Page = outline.Page

// Plain is [outline.Plain].
func Plain(markup string) string { return outline.Plain(markup) }
