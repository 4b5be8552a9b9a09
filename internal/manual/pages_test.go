package manual

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// page is a Markdown file, named from the module's root.
type page struct {
	name string
	text string
}

// block is a fenced block of a page.
type block struct {
	// info is what follows the opening fence, as in "sql".
	info, body string
	// offset is where the body starts in the page, and line is that of the opening fence.
	offset, line int
}

var (
	fenced  = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")
	code    = regexp.MustCompile("``[^\n]+?``|`[^`\n]+`")
	link    = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.+)$`)
	// leftOutOfAnchor is what GitHub drops from a heading to make its anchor.
	leftOutOfAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
)

func readPage(t *testing.T, name string) page {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(moduleRoot(t), name))
	if err != nil {
		t.Fatal(err)
	}
	return page{name, string(text)}
}

// manualPages returns the README, and then the pages in docs/.
func manualPages(t *testing.T) []page {
	t.Helper()
	names, err := fs.Glob(os.DirFS(moduleRoot(t)), "docs/*.md")
	if err != nil || len(names) == 0 {
		t.Fatalf("no pages: %v", err)
	}
	pages := []page{readPage(t, "README.md")}
	for _, name := range names {
		pages = append(pages, readPage(t, name))
	}
	return pages
}

func (p page) blocks() (blocks []block) {
	for _, at := range fenced.FindAllStringSubmatchIndex(p.text, -1) {
		blocks = append(blocks, block{
			info: p.text[at[2]:at[3]], body: p.text[at[4]:at[5]], offset: at[4], line: strings.Count(p.text[:at[4]], "\n"),
		})
	}
	return blocks
}

func (p page) prose() string { return fenced.ReplaceAllString(p.text, "") }

// links returns the targets of the links that stay within the project.
func (p page) links() (targets []string) {
	for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(p.prose(), ""), -1) {
		if !strings.Contains(match[1], "://") {
			targets = append(targets, match[1])
		}
	}
	return targets
}

func (p page) anchors() (anchors []string) {
	seen := map[string]int{}
	for _, match := range heading.FindAllStringSubmatch(p.prose(), -1) {
		anchor := strings.ReplaceAll(leftOutOfAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
		if seen[anchor]++; seen[anchor] > 1 {
			anchor += "-" + strconv.Itoa(seen[anchor]-1)
		}
		anchors = append(anchors, anchor)
	}
	return anchors
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	for _, from := range append(manualPages(t), readPage(t, "interop/README.md"), readPage(t, "testdata/sql/README.md")) {
		for _, target := range from.links() {
			file, anchor, _ := strings.Cut(target, "#")
			name := from.name
			if file != "" {
				name = path.Join(path.Dir(from.name), file)
			}
			if _, err := os.Stat(filepath.Join(moduleRoot(t), name)); err != nil {
				t.Errorf("%s links to %s, which does not exist", from.name, target)
			} else if anchor != "" && !slices.Contains(readPage(t, name).anchors(), anchor) {
				t.Errorf("%s links to %s, but that page has no such heading", from.name, target)
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	pages := manualPages(t)
	_, contents, _ := strings.Cut(pages[0].text, "\n## Manual\n")
	listed := page{text: contents}.links()
	for _, p := range pages[1:] {
		if !slices.Contains(listed, p.name) {
			t.Errorf("the README's table of pages lacks %s", p.name)
		}
	}
}
