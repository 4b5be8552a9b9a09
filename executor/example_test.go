package executor_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/lakesql/lakesql/executor"
)

func Example() {
	ctx := context.Background()
	warehouse, err := os.MkdirTemp("", "lake")
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = os.RemoveAll(warehouse) }()

	session, err := executor.NewSession(executor.Config{Warehouse: warehouse})
	if err != nil {
		log.Panic(err)
	}
	defer session.Close()

	inserted, err := session.Exec(ctx, `
		CREATE TABLE trips (city STRING, km INT);
		INSERT INTO trips VALUES (?, ?), (?, ?)`, "Oslo", 12, "Lima", 3)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println("inserted", inserted)

	result, err := session.Query(ctx, "SELECT city, km FROM trips WHERE km > ? ORDER BY city", 1)
	if err != nil {
		log.Panic(err)
	}
	for batch, err := range result.Batches() {
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(batch.Column(0), batch.Column(1))
	}
	// Output:
	// inserted 2
	// ["Lima" "Oslo"] [3 12]
}

func ExampleSession_RunScript() {
	session, err := executor.NewSession(executor.Config{ReadOnly: true})
	if err != nil {
		log.Panic(err)
	}
	defer session.Close()

	script := executor.Script{
		Name: "report.sql",
		Text: "SELECT upper('${region}') AS region; SELECT 6 * 7 AS answer",
		Vars: map[string]string{"region": "emea"},
	}
	err = session.RunScript(context.Background(), script, func(result *executor.Result) error {
		for batch, err := range result.Batches() {
			if err != nil {
				return err
			}
			fmt.Println(result.Schema().Field(0).Name, batch.Column(0))
		}
		return nil
	})
	if err != nil {
		log.Panic(err)
	}
	// Output:
	// region ["EMEA"]
	// answer [42]
}

func ExampleError() {
	session, err := executor.NewSession(executor.Config{Strict: true})
	if err != nil {
		log.Panic(err)
	}
	defer session.Close()

	_, err = session.Exec(context.Background(), "OPTIMIZE trips;\nVACUUM trips")
	if failure, ok := errors.AsType[*executor.Error](err); ok {
		fmt.Println(failure.Kind, failure.Class, "on line", failure.Line)
		fmt.Println(failure.State)
	}
	// Output:
	// refused STRICT_NEEDS_RETENTION on line 2
	// nothing ran
}
