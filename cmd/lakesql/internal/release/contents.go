package main

import (
	"io/fs"
	"os"
	"os/exec"
	"strings"

	"github.com/lakesql/lakesql/cmd/lakesql/internal/describe"
)

// file is a member of an archive.
type file struct {
	name       string
	content    []byte
	executable bool
}

// commonFiles are those of every archive. The man page and the completions are
// asked of this machine's binary.
func commonFiles(b *builder) (files []file, err error) {
	module := os.DirFS(".")
	for _, top := range []string{"LICENSE", "README.md", "docs", "examples"} {
		err := fs.WalkDir(module, top, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.Contains(name, "/.") {
				return err
			}
			content, err := fs.ReadFile(module, name)
			files = append(files, file{name: name, content: content})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	lakesql, err := b.binary(host)
	if err != nil {
		return nil, err
	}
	flags := map[string]string{"man/man1/lakesql.1": "--man"}
	for _, shell := range describe.Shells() {
		flags["completions/"+shell.FileName] = "--completion=" + shell.Name
	}
	for name, flag := range flags {
		content, err := output(exec.Command(lakesql, flag))
		if err != nil {
			return nil, err
		}
		files = append(files, file{name: name, content: content})
	}
	return files, nil
}

func platformFiles(b *builder, target platform) ([]file, error) {
	notices, err := thirdPartyNotices(target)
	if err != nil {
		return nil, err
	}
	path, err := b.binary(target)
	if err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(path)
	return []file{{name: target.binaryName(), content: binary, executable: true}, {name: "THIRD-PARTY-NOTICES", content: notices}}, err
}
