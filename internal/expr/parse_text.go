package expr

import "github.com/lakesql/lakesql/internal/table"

// ParseTimestamp reads a TIMESTAMP or TIMESTAMP_NTZ as CAST does, without the cost of a batch.
func ParseTimestamp(env Env, text string, kind table.Kind) (micros int64, ok bool) {
	return parseTimestamp(text, kind, env)
}
