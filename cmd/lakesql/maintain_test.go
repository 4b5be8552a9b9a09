//go:build unix

package main

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

func TestTwoMaintainProcessesBesideAWriterLoseNothing(t *testing.T) {
	const loads, rows = 4, 100
	warehouse, tables := "--warehouse="+t.TempDir(), []string{"delta", "iceberg"}
	run := func(script string) (string, int) {
		output, err := lakesql(t, warehouse, "--csv", "--set", "lakesql.maintain.quietPeriod=0", "-c", script).CombinedOutput()
		return string(output), exitCode(err)
	}
	forEach := func(statement string) (script string) {
		for _, name := range tables {
			script += strings.ReplaceAll(statement, "@", name) + ";"
		}
		return script
	}
	load := strings.Repeat(forEach(fmt.Sprintf("INSERT INTO @ SELECT id FROM range(%d)", rows)), loads)
	if output, code := run("ALTER CATALOG main ENABLE PREDICTIVE OPTIMIZATION;" + forEach("CREATE TABLE @ (id BIGINT) USING @") + load); code != 0 {
		t.Fatal(output)
	}

	var group sync.WaitGroup
	var outputs [3]string
	for i, script := range []string{"MAINTAIN", "MAINTAIN", load} {
		group.Go(func() {
			const lostConflict = 4
			var code int
			if outputs[i], code = run(script); code != 0 && (script != "MAINTAIN" || code != lostConflict) {
				t.Errorf("exit %d: %s", code, outputs[i])
			}
		})
	}
	group.Wait()

	output, _ := run(forEach("SELECT '@', count(*), sum(id) FROM @"))
	for _, name := range tables {
		if !strings.Contains(outputs[0]+outputs[1], name+",compact,done") {
			t.Errorf("neither compacted %s:\n%s%s", name, outputs[0], outputs[1])
		}
		if want := fmt.Sprintf("%s,%d,%d\n", name, 2*loads*rows, loads*rows*(rows-1)); !strings.Contains(output, want) {
			t.Errorf("want %sgot %s", want, output)
		}
	}
}
