package model

import "strings"

// TypeList writes type parameters or arguments as TypeScript and C# do: "<K, V>". It returns "" for none.
func TypeList(types []string) string {
	if len(types) == 0 {
		return ""
	}
	return "<" + strings.Join(types, ", ") + ">"
}
