package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/apishelf/apishelf/bench/internal/inputs"
	"github.com/apishelf/apishelf/bench/internal/rig"
	"github.com/apishelf/apishelf/bench/internal/stock"
)

const specQuery = "list the open items of a user"

// A subject is a spec, and what the probes ask of it.
type subject struct {
	name, file string
	// path has a GET, and request is a valid call of it.
	path, request string
	// schema is empty if the spec names none.
	schema string
}

// realSpecs returns the named subjects, or all. Their sizes run from 2 to 73 MB.
func realSpecs(ctx context.Context, names ...string) ([]subject, error) {
	const issues, someIssues = "/repos/{owner}/{repo}/issues", "/repos/golang/go/issues?state=open"
	var chosen []subject
	for _, s := range []subject{
		{"Jira", "atlassian.com/jira.json", "/rest/api/3/search", "/rest/api/3/search?jql=order", "IssueBean"},
		{"DocuSign", "docusign.net.json", "/v2.1/accounts/{accountId}/envelopes", "/v2.1/accounts/7/envelopes", "envelope"},
		{"Zoom", "zoom.us.json", "/users", "/users?status=active", "Meeting"},
		{"EC2", "amazonaws.com/ec2.json", "/#Action=DescribeInstances", "/?Action=DescribeInstances&Version=2016-11-15", "Instance"},
		{"GitHub", "github", issues, someIssues, "repository"},
		{"Graph beta", "microsoft.com/graph-beta.json", "/users", "/users", "microsoft.graph.user"},
		{"GitHub, dereferenced", "github/api.github.com.deref.json", issues, someIssues, ""},
	} {
		if len(names) > 0 && !slices.Contains(names, s.name) {
			continue
		}
		var err error
		s.file, err = stock.Spec(ctx, s.file)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, s)
	}
	return chosen, nil
}

func (s subject) String() string {
	info, err := os.Stat(s.file)
	if err != nil {
		return s.name
	}
	return s.name + " (" + mb(uint64(info.Size())) + ")"
}

// endpoint reads the subject's GET from a server that was given the spec.
func (s subject) endpoint() probe {
	return probe{tool: "get_endpoint", arguments: fmt.Sprintf(`{"method":"GET","path":%q}`, s.path), want: s.path}
}

// explorer returns a probe of each explorer tool. Files are named as locate says.
func (s subject) explorer(locate func(file string) string) ([]probe, error) {
	edited, err := inputs.Edited(s.file)
	if err != nil {
		return nil, err
	}
	ask := func(tool, more string) probe {
		return probe{tool: tool, arguments: `{"url":` + strconv.Quote(locate(s.file)) + more + "}"}
	}
	endpoint := fmt.Sprintf(`,"method":"GET","path":%q`, s.path)
	probes := []probe{
		ask("fetch_spec", ""), ask("search_spec", `,"query":`+strconv.Quote(specQuery)), ask("analyze_tags", ""),
		ask("list_endpoints", `,"method":"GET"`), ask("get_endpoint", endpoint),
	}
	if s.schema != "" {
		probes = append(probes, ask("get_schema", `,"name":`+strconv.Quote(s.schema)))
	}
	return append(probes, ask("generate_types", `,"language":"typescript"`+endpoint),
		probe{tool: "diff_endpoints", arguments: fmt.Sprintf(`{"url_old":%q,"url_new":%q}`, locate(s.file), locate(edited))},
		ask("spec_status", ""), ask("refresh_spec", ""), probe{tool: "usage_guide", arguments: "{}"}), nil
}

// callers returns probes of the tools that call the subject's API in search mode.
func (s subject) callers() []probe {
	arguments := fmt.Sprintf(`{"endpoint":%q}`, "GET "+s.request)
	script := fmt.Sprintf(`{"code":"return (await api.call('GET %s')).body"}`, s.request)
	return []probe{
		{tool: "read_endpoint", arguments: arguments, want: rig.FirstRow},
		{tool: "call_endpoint", arguments: arguments, want: rig.FirstRow},
		{tool: "read_script", arguments: script, want: rig.FirstRow},
		{tool: "run_script", arguments: script, want: rig.FirstRow},
	}
}

// definitions returns a probe of each schema tool.
func (s subject) definitions() []probe {
	return []probe{
		{tool: "list_schemas", arguments: "{}"},
		{tool: "list_definitions", arguments: "{}"},
		{tool: "get_definition", arguments: fmt.Sprintf(`{"definition":%q}`, "GET "+s.path), want: s.path},
		{tool: "search_definitions", arguments: `{"keyword":"name"}`},
		{tool: "search_all_schemas", arguments: `{"keyword":"list the open items"}`},
	}
}

// asFile locates a file for a server that may read it.
func asFile(file string) string { return file }
