package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	legalName   = regexp.MustCompile(`(?i)licen[cs]e|^copying|^copyright|^notice|^patents`)
	licenceName = regexp.MustCompile(`(?i)licen[cs]e|^copying`)
	sourceName  = regexp.MustCompile(`\.(go|py|sh|ya?ml|json)$`)
)

// component is a module that is linked, or Go itself.
type component struct {
	title, root string
	// directories holds those of its linked packages, and all above them up to root.
	directories map[string]bool
}

// thirdPartyNotices gathers the licences and notices of all that a platform's binary links.
func thirdPartyNotices(target platform) ([]byte, error) {
	components, err := linkedComponents(target)
	if err != nil {
		return nil, err
	}
	text := bytes.NewBufferString("lakesql for " + string(target) + " holds the following software, under the terms that follow each name.\n" +
		"Each module is unmodified, and `go mod download NAME@VERSION` fetches its source.\n")
	for _, component := range components {
		if err := component.writeNotices(text); err != nil {
			return nil, err
		}
	}
	return text.Bytes(), nil
}

func linkedComponents(target platform) ([]component, error) {
	toolchain, err := output(goFor(target, "env", "GOVERSION", "GOROOT"))
	if err != nil {
		return nil, err
	}
	goVersion, goRoot, _ := strings.Cut(strings.TrimSpace(string(toolchain)), "\n")
	components := []component{{goVersion + ": the runtime and the standard library", goRoot, map[string]bool{goRoot: true}}}
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}"
	packages, err := output(goFor(target, "list", "-buildvcs=false", "-deps", "-f", format, mainPackage))
	if err != nil {
		return nil, err
	}
	modules := map[string]component{}
	for line := range strings.Lines(string(packages)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) != 3 || fields[1] == "" {
			return nil, fmt.Errorf("go list names no module directory in %q", line)
		}
		title, root := fields[0], fields[1]
		if _, ok := modules[title]; !ok {
			modules[title] = component{title, root, map[string]bool{}}
		}
		for directory := fields[2]; len(directory) >= len(root); directory = filepath.Dir(directory) {
			modules[title].directories[directory] = true
		}
	}
	for _, title := range slices.Sorted(maps.Keys(modules)) {
		components = append(components, modules[title])
	}
	return components, nil
}

func (c component) writeNotices(text *bytes.Buffer) error {
	var names []string
	for directory := range c.directories {
		entries, err := os.ReadDir(directory)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if name := entry.Name(); !entry.IsDir() && legalName.MatchString(name) && !sourceName.MatchString(name) {
				names = append(names, filepath.ToSlash(filepath.Join(directory, name)[len(c.root)+1:]))
			}
		}
	}
	if !slices.ContainsFunc(names, licenceName.MatchString) {
		return fmt.Errorf("%s has no licence file in %s, so it cannot be distributed", c.title, c.root)
	}
	rule := strings.Repeat("=", 80)
	fmt.Fprintf(text, "\n%s\n%s\n%[1]s\n", rule, c.title)
	for _, name := range slices.Sorted(slices.Values(names)) {
		content, err := os.ReadFile(filepath.Join(c.root, name))
		if err != nil {
			return err
		}
		fmt.Fprintf(text, "\n--- %s\n\n%s\n", name, bytes.Trim(content, "\r\n"))
	}
	return nil
}
