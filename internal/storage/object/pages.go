package object

import (
	"context"
	"slices"
	"sync"
	"unicode/utf8"

	"gocloud.dev/blob"
	"golang.org/x/sync/errgroup"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

// pagesBeforeSplit are read in turn. Most directories end by then, and splitting wastes requests.
const pagesBeforeSplit = 3

// pager lists one directory. A page must follow the one before, so the names of a
// long listing are split into ranges, which are listed side by side.
type pager struct {
	*bucket
	key    string
	ranges *errgroup.Group

	mutex   sync.Mutex
	entries []storage.Entry
}

// list returns the entries from first on, in no order, perhaps twice, and perhaps with earlier ones.
func (b *bucket) list(ctx context.Context, key, first string) ([]storage.Entry, error) {
	if err := b.checkListable(key); err != nil {
		return nil, err
	}
	ranges, ctx := errgroup.WithContext(ctx)
	p := &pager{bucket: b, key: key, ranges: ranges}
	p.start(ctx, first, "", 1)
	err := ranges.Wait()
	return p.entries, err
}

// start lists from a name until another, or with "" until the end.
func (p *pager) start(ctx context.Context, from, until string, reach int) {
	options := &blob.ListOptions{Prefix: prefixOf(p.key), Delimiter: "/"}
	options.BeforeList = func(as func(any) bool) error {
		p.shapeListing(as, options.Prefix, from)
		return nil
	}
	p.ranges.Go(fault.Guard(func() error {
		for token, pages := blob.FirstPageToken, 1; ; pages++ {
			objects, next, err := p.blob.ListPage(ctx, token, p.traits().pageSize, options)
			if err != nil {
				return p.explain(ctx, "list", p.key, err)
			}
			page := p.keep(options.Prefix, objects)
			if token = next; len(token) == 0 || until != "" && page[len(page)-1].Name >= until {
				return nil
			}
			// A page that lies before from shows a server that cannot start at a name.
			if pages == pagesBeforeSplit && p.traits().startsAnywhere && page[0].Name >= from {
				until = p.split(ctx, splitPoints(page[0].Name, page[len(page)-1].Name, until, reach), until, reach)
			}
		}
	}))
}

func (p *pager) keep(prefix string, objects []*blob.ListObject) []storage.Entry {
	page := make([]storage.Entry, len(objects))
	for i, object := range objects {
		page[i] = p.entryOf(prefix, object)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.entries = append(p.entries, page...)
	return page
}

// split starts a range at each point, and returns where the present one now ends.
func (p *pager) split(ctx context.Context, points []string, until string, reach int) string {
	// Should the last range prove long too, the names go on further than it seemed.
	reach++
	for _, point := range slices.Backward(points) {
		p.start(ctx, point, until, reach)
		until, reach = point, 1
	}
	return until
}

// splitPoints guesses where the names after a page are. Those of data files count up in
// digits or are random in hexadecimal ones, so it varies the character that is reach
// places before the first in which the page's own names differ.
func splitPoints(first, last, until string, reach int) (points []string) {
	shared := 0
	for shared < min(len(first), len(last)) && first[shared] == last[shared] {
		shared++
	}
	at := max(0, shared-reach)
	if first >= last || !utf8.ValidString(last[:at]) {
		return nil
	}
	for _, digit := range "123456789abcdef" {
		if point := last[:at] + string(digit); point > last && (until == "" || point < until) {
			points = append(points, point)
		}
	}
	return points
}
