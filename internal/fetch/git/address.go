package git

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/fetch/source"
)

// An Address names a repository and a place in it.
type Address struct {
	// remote is what git clones. It holds no secret.
	remote string
	// tree is a branch, tag or commit and then a folder, as in a browser's
	// address. Only the remote's list of branches tells where one ends.
	tree  string
	login *url.Userinfo
}

// ParseAddress reads the address of a repository on any host, optionally
// followed by /tree/BRANCH or /tree/BRANCH/FOLDER. It also takes git's own
// user@host:path, and a path on disk, which resolves against dir.
func ParseAddress(origin, dir string) (Address, error) {
	if strings.HasPrefix(origin, "github.com/") {
		origin = "https://" + origin
	}
	if !strings.Contains(origin, "://") {
		if host, _, ok := strings.Cut(origin, ":"); ok && len(host) > 1 && !strings.ContainsAny(host, `/\`) {
			return Address{remote: origin}, nil
		}
		origin = fileURL(origin, dir)
	}
	u, err := url.Parse(origin)
	if err != nil || strings.Trim(u.Path, "/") == "" {
		return Address{}, errors.New("not the address of a repository; write https://github.com/OWNER/REPO[/tree/BRANCH[/FOLDER]]")
	}
	var address Address
	if httpclient.IsWeb(u) {
		address.login = u.User
		u.User = nil
		u.Host = strings.ToLower(u.Host)
	}
	if u.Host == "www.github.com" {
		u.Host = "github.com"
	}
	u.Path, address.tree = splitTree(u)
	u.RawPath = ""
	u.RawQuery = ""
	u.Fragment = ""
	address.remote = u.String()
	return address, nil
}

// fileURL is needed because git makes no shallow clone of a plain path.
func fileURL(path, dir string) string {
	path = source.Abs(dir, path)
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// splitTree cuts a path where the web pages of GitHub, GitLab or Gitea go on
// from the repository to a branch.
func splitTree(u *url.URL) (repository, tree string) {
	path := strings.TrimRight(u.Path, "/")
	if _, err := os.Stat(path); u.Scheme == "file" && err == nil {
		return path, ""
	}
	segments := strings.Split(path, "/")
	first := 2
	if u.Host == "github.com" {
		first = 3 // A repository may itself be called "tree".
	}
	for i := first; i < len(segments); i++ {
		for _, marker := range [][]string{{"tree"}, {"blob"}, {"-", "tree"}, {"-", "blob"}, {"src", "branch"}} {
			if end := i + len(marker); end < len(segments) && slices.Equal(segments[i:end], marker) {
				return strings.Join(segments[:i], "/"), strings.Join(segments[end:], "/")
			}
		}
	}
	return path, ""
}

// String returns the address without its credentials.
func (a Address) String() string {
	if a.tree == "" {
		return a.remote
	}
	return a.remote + "/tree/" + a.tree
}

// credentials returns what to answer when the remote's own host asks for a
// login: the one in the address, else the GitHub token if the host is GitHub.
func (a Address) credentials(gitHubToken string) (origin string, login *url.Userinfo) {
	u, err := url.Parse(a.remote)
	if err != nil || !httpclient.IsWeb(u) {
		return "", nil
	}
	origin = httpclient.OriginOf(u).String()
	if a.login == nil && gitHubToken != "" && origin == "https://github.com" {
		return origin, url.UserPassword("x-access-token", gitHubToken)
	}
	return origin, a.login
}
