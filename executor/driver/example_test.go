package driver_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/lakesql/lakesql/executor"
	"github.com/lakesql/lakesql/executor/driver"
)

func Example() {
	warehouse, err := os.MkdirTemp("", "lake")
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = os.RemoveAll(warehouse) }()

	db, err := sql.Open("lakesql", warehouse+"?memory_limit=256MB")
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = db.Close() }()

	_, err = db.Exec(`
		CREATE TABLE orders (customer STRING, amount DECIMAL(9, 2));
		INSERT INTO orders VALUES (:name, 19.90), (:name, 0.20)`, sql.Named("name", "O'Neil"))
	if err != nil {
		log.Panic(err)
	}
	var total string
	if err := db.QueryRow("SELECT sum(amount) FROM orders WHERE customer = ?", "O'Neil").Scan(&total); err != nil {
		log.Panic(err)
	}
	fmt.Println(total)

	_, err = db.Exec("VACUUM IDENTIFIER(?) RETAIN ? HOURS", "orders", 1)
	if failure, ok := errors.AsType[*executor.Error](err); ok {
		fmt.Println(failure.Kind, failure.Class)
	}
	// Output:
	// 20.10
	// refused DELTA_VACUUM_RETENTION_PERIOD_TOO_SHORT
}

// A setting lasts as long as the sql.Conn that it was made on.
func ExampleNewConnector() {
	ctx := context.Background()
	connector, err := driver.NewConnector(executor.Config{ReadOnly: true, Notify: func(notice executor.Notice) { log.Print(notice) }})
	if err != nil {
		log.Panic(err)
	}
	db := sql.OpenDB(connector)
	defer func() { _ = db.Close() }()

	conn, err := db.Conn(ctx)
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = conn.Close() }()
	if _, err := conn.ExecContext(ctx, "SET TIME ZONE ?", "+09:00"); err != nil {
		log.Panic(err)
	}
	var instant sql.NullTime
	if err := conn.QueryRowContext(ctx, "SELECT TIMESTAMP '2026-01-31 00:00:00Z'").Scan(&instant); err != nil {
		log.Panic(err)
	}
	fmt.Println(instant.Time.Format("15:04 -07:00"))
	// Output: 09:00 +09:00
}
