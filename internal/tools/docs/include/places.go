package include

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/apishelf/apishelf/internal/text/lazy"
	"github.com/apishelf/apishelf/internal/tools/docs/outline"
)

// beside looks in the folder of the file that has the include.
func (e *expander) beside(target string) ([]string, error) {
	return []string{path.Join(path.Dir(e.stack[len(e.stack)-1]), target)}, nil
}

// upwards looks in the folder of a file and in each above it. That finds a target which is
// relative to the project or its content, wherever those are.
func upwards(from string, targets ...string) (names []string) {
	var dirs []string
	for from != "." {
		from = path.Dir(from)
		dirs = append(dirs, from)
	}
	// The root may be the project's folder "docs". Then the target "docs/a.py" is found from one folder above the root.
	for _, dir := range append(dirs, "..", "../..") {
		for _, target := range targets {
			names = append(names, path.Join(dir, target))
		}
	}
	return names
}

// project returns the folder and the text of the generator's settings that are nearest to the page.
func (e *expander) project(settings ...string) (dir, text string, found bool) {
	for _, name := range upwards(e.stack[0], settings...) {
		if text, err := e.read(name); err == nil {
			return path.Dir(name), text, true
		}
	}
	return "", "", false
}

// yamlList is the rest of a line and the list items below it. The settings are not parsed, as each page would do that again.
var yamlList = lazy.Regexp(`^.*(?:\n {4,}- .*)*`)

// inMkDocs looks in each base_path of the project's settings, then in the project, and then upwards.
func (e *expander) inMkDocs(target string) (names []string, _ error) {
	if dir, settings, found := e.project("mkdocs.yml", "mkdocs.yaml"); found {
		for _, after := range strings.Split(settings, " base_path:")[1:] {
			for base := range strings.FieldsSeq(yamlList().FindString(after)) {
				names = append(names, path.Join(dir, strings.Trim(base, `[],"'-`), target))
			}
		}
		names = append(names, path.Join(dir, target))
	}
	return append(names, upwards(e.stack[0], target)...), nil
}

// inHugo looks upwards for a file or a page. Sites write this shortcode themselves, and many keep such pages in "includes".
func (e *expander) inHugo(target string) ([]string, error) {
	if path.Ext(target) != "" {
		return upwards(e.stack[0], target, "includes/"+target), nil
	}
	return upwards(e.stack[0], target+".md", target+"/index.md", target+"/_index.md", "includes/"+target+".md"), nil
}

// inSphinx looks beside the page, or in the project for a path that starts with a slash.
func (e *expander) inSphinx(target string) ([]string, error) {
	if !path.IsAbs(target) {
		beside, _ := e.beside(target)
		return append([]string{path.Join(path.Dir(e.stack[0]), target)}, beside...), nil
	}
	if dir, _, found := e.project("conf.py"); found {
		return append([]string{path.Join(dir, target)}, upwards(e.stack[0], target)...), nil
	}
	return upwards(e.stack[0], target), nil
}

// An Antora resource is named as in component:module:family$path, of which the path alone is required.
var antoraResource = lazy.Regexp(`^(?:(?:([\w.-]+):)?([\w.-]*):)?(?:(\w+)\$)?(.+)$`)

// An antoraComponent is what matters here of an antora.yml.
type antoraComponent struct {
	Name    string `yaml:"name"`
	Options struct {
		Attributes outline.Attributes `yaml:"attributes"`
	} `yaml:"asciidoc"`
}

// readComponent reads the page's antora.yml. If it is missing or broken, the includes that need it say what they lack.
func (e *expander) readComponent() (component antoraComponent) {
	_, settings, _ := e.project("antora.yml")
	_ = yaml.Unmarshal([]byte(settings), &component)
	for name, value := range component.Options.Attributes {
		component.Options.Attributes[name] = strings.TrimSuffix(value, "@") // which lets a page override it
	}
	return component
}

// inAntora fills in attributes, and looks for a resource of Antora or else beside the file.
func (e *expander) inAntora(target string) ([]string, error) {
	var component antoraComponent
	target = e.attributes.Expand(target)
	if strings.ContainsAny(target, "{:") {
		component = e.component()
		target = component.Options.Attributes.Expand(target)
	}
	groups := antoraResource().FindStringSubmatch(target)
	switch {
	case strings.Contains(target, "{"):
		return nil, fmt.Errorf("the attribute {%s} is set neither above it nor in antora.yml", between(target, "{", "}"))
	case strings.Contains(target, "://"):
		return nil, errURL
	case path.IsAbs(target): // from {docdir}
		return []string{path.Join(".", target)}, nil
	case groups == nil || groups[4] == target:
		return e.beside(target)
	case groups[1] != "" && groups[1] != component.Name:
		return nil, fmt.Errorf("it is part of another component, %s", groups[1])
	case strings.HasPrefix(groups[4], "./"):
		return e.beside(groups[4])
	case groups[1] != "" && groups[2] == "":
		groups[2] = "ROOT"
	}
	return upwards(e.stack[len(e.stack)-1], path.Join(groups[2], cmp.Or(groups[3], "page")+"s", groups[4])), nil
}
