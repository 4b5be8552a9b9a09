package grammar_test

import "testing"

func TestStorageAndTagStatements(t *testing.T) {
	for _, test := range [][2]string{
		{"DESCRIBE STORAGE s.t", "DescribeStorage{Table:s.t}"},
		{"desc storage '/p' retain 2 days", "DescribeStorage{Table:'/p' Retain:48h0m0s}"},
		{"DESCRIBE STORAGE storage RETAIN 0 HOURS", "DescribeStorage{Table:storage Retain:0s}"},
		{"SHOW STORAGE", "ShowStorage{}"},
		{"SHOW STORAGE IN c.s", "ShowStorage{Scope:Scope{Name:c.s}}"},
		{"SHOW STORAGE FROM catalog", "ShowStorage{Scope:Scope{Name:catalog}}"},
		{"SHOW VERSIONS t; SHOW VERSIONS IN t; SHOW VERSIONS of", "ShowVersions{Table:t}; ShowVersions{Table:t}; ShowVersions{Table:of}"},
		{"SHOW TAGS delta.`/p`; SHOW TAGS ON t", "ShowTags{Table:delta.`/p`}; ShowTags{Table:t}"},
		{"ALTER TABLE t CREATE TAG Audit", "CreateTag{Table:t Name:Audit}"},
		{
			"ALTER TABLE t CREATE TAG IF NOT EXISTS `q-1` AS OF VERSION 7 RETAIN 30 DAYS",
			"CreateTag{Table:t Name:q-1 IfNotExists AsOf:AsOf{Version:7} Retain:720h0m0s}",
		},
		{"ALTER TABLE t DROP TAG IF EXISTS 'year end'", "DropTag{Table:t Name:year end IfExists}"},
	} {
		wantTree(t, test[0], nil, test[1])
	}
	wantError(t, "ALTER TABLE t CREATE TAG a RETAIN 3", nil, "DAYS")
	wantError(t, "ALTER TABLE t CREATE TAG a AS OF 3", nil, "VERSION")
}
