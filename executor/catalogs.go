package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/plan"
)

// Close ends the session's connections to SQL, REST and Glue catalogs. A later
// statement makes new ones.
func (s *Session) Close() { s.catalog.Close() }

func (s *Session) announce(ctx context.Context, planned *plan.Announced) error {
	err := s.apply(ctx, planned.Plan)
	if err == nil {
		s.notify(planned.Notice)
	}
	return err
}
