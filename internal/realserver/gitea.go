//go:build unix

package realserver

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

//go:embed gitea.ini
var giteaSettings string

// Gitea starts the gitea of a folder of programs. It has one user, ops.
func Gitea(ctx context.Context, programs string) (*Server, error) {
	return launch(func(s *Server) error {
		command, err := s.prepareGitea(ctx, programs)
		if err != nil {
			return err
		}
		if _, err := output(command("migrate")); err != nil {
			return err
		}
		s.Password = rand.Text()
		if _, err := output(command("admin", "user", "create", "--admin", "--username", "ops", "--password", s.Password,
			"--email", "ops@example.com", "--must-change-password=false")); err != nil {
			return err
		}
		printed, err := output(command("admin", "user", "generate-access-token", "-u", "ops", "--scopes", "all", "--raw"))
		if err != nil {
			return err
		}
		words := strings.Fields(printed)
		s.Token = words[len(words)-1]
		if err := s.background(command("web")); err != nil {
			return err
		}
		return s.waitFor(ctx, "/api/v1/version")
	})
}

// prepareGitea fills the server's folder, and returns a maker of commands that work in it. Gitea refuses
// to run as root, so for root they run as nobody, who cannot reach root's home and needs a copy of the program.
func (s *Server) prepareGitea(ctx context.Context, programs string) (func(args ...string) *exec.Cmd, error) {
	const nobody = 65534
	addresses, err := freeAddresses(ctx, 1)
	if err != nil {
		return nil, err
	}
	s.URL = "http://" + addresses[0].String()
	settings := s.file("app.ini")
	_, err = output(exec.CommandContext(ctx, "cp", filepath.Join(programs, "gitea"), s.folder))
	err = errors.Join(err, os.WriteFile(settings, fmt.Appendf(nil, giteaSettings, s.folder, addresses[0].Port), 0o600))
	var user *syscall.Credential
	if os.Geteuid() == 0 {
		user = &syscall.Credential{Uid: nobody, Gid: nobody}
		err = errors.Join(err, os.Chown(s.folder, nobody, nobody), os.Chown(settings, nobody, nobody))
	}
	return func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, s.file("gitea"), append([]string{"-c", settings}, args...)...)
		cmd.Dir = s.folder
		cmd.Env = []string{"PATH=/usr/bin:/bin", "HOME=" + s.folder, "USER=nobody"}
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: user}
		return cmd
	}, err
}
