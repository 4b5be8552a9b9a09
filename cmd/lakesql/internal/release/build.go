package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/lakesql/lakesql/internal/version"
)

const (
	mainPackage = "./cmd/lakesql"
	host        = platform(runtime.GOOS + "/" + runtime.GOARCH)
)

// builder builds each platform's binary once.
type builder struct {
	directory string
	// commit is empty outside a clone.
	commit string
	built  map[platform]string
}

func newBuilder(directory string) (*builder, error) {
	b := &builder{directory: directory, built: map[platform]string{}}
	if _, err := os.Stat(mainPackage); err != nil {
		return nil, fmt.Errorf("run it at the top of the module: %w", err)
	}
	_, noClone := os.Stat(".git")
	if _, noGit := exec.LookPath("git"); noClone != nil || noGit != nil {
		log.Print("without git and a clone, the binaries name no commit")
		return b, nil //nolint:nilerr // the commit is optional
	}
	revision, err := output(exec.Command("git", "rev-parse", "HEAD"))
	if err != nil {
		return nil, err
	}
	changes, err := output(exec.Command("git", "status", "--porcelain"))
	b.commit = version.Commit(string(revision), len(changes) > 0)
	return b, err
}

// binary returns the path of a static, stripped binary that holds nothing of the machine that built it.
func (b *builder) binary(target platform) (string, error) {
	if path, ok := b.built[target]; ok {
		return path, nil
	}
	log.Print("building ", target)
	path := filepath.Join(b.directory, target.folder(), target.binaryName())
	linking := "-s -w -buildid= -X github.com/lakesql/lakesql/internal/version.commit=" + b.commit
	if _, err := output(goFor(target, "build", "-trimpath", "-buildvcs=false", "-ldflags="+linking, "-o", path, mainPackage)); err != nil {
		return "", err
	}
	b.built[target] = path
	return path, nil
}

// goFor is the go command, set for the oldest processors of a platform.
func goFor(target platform, args ...string) *exec.Cmd {
	system, architecture := target.parts()
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture, "GOAMD64=v1", "GOARM64=v8.0", "GOWORK=off")
	return command
}

func output(command *exec.Cmd) ([]byte, error) {
	command.Stderr = os.Stderr
	printed, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(command.Args, " "), err)
	}
	return printed, nil
}
