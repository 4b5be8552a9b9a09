package keeper

import (
	"context"

	icetable "github.com/apache/iceberg-go/table"
)

// ReadOnly loads as another keeper does, and refuses every change for a reason.
func ReadOnly(inner Keeper, reason error) Keeper { return readOnly{inner, reason} }

type readOnly struct {
	Keeper
	reason error
}

func (r readOnly) Writable(context.Context) error { return r.reason }

func (r readOnly) Commit(context.Context, *icetable.Table, []icetable.Update) (*icetable.Table, error) {
	return nil, r.reason
}

func (r readOnly) Create(context.Context, icetable.Metadata) (*icetable.Table, error) {
	return nil, r.reason
}
