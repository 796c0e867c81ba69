package page

import "testing"

func TestOnlyTheMarkedPlaceIsReplaced(t *testing.T) {
	var table Table
	table.Row("Spec", "Time")
	table.Row("Jira", "1 ms")
	const other = "<!-- bench:starts -->\nkept\n<!-- /bench:starts -->\n"
	got, err := replaceMarked(other+"<!-- bench:start -->\nold\n<!-- /bench:start -->\nend", "start", table.String())
	if want := other + "<!-- bench:start -->\n| Spec | Time |\n|---|---|\n| Jira | 1 ms |\n<!-- /bench:start -->\nend"; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if _, err := replaceMarked("<!-- bench:start -->\nthe rest of the page", "start", ""); err == nil {
		t.Error("a place without an end was replaced")
	}
}
