// Command embedder uses lakesql as another module would, on the warehouse that it is given.
package main

import (
	"database/sql"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/lakesql/lakesql/executor"
	_ "github.com/lakesql/lakesql/executor/driver"
)

func main() {
	db, err := sql.Open("lakesql", os.Args[1])
	check(err)
	defer db.Close()
	exec := func(statement string, args ...any) {
		_, err := db.Exec(statement, args...)
		check(err)
	}
	exec("CREATE TABLE notes (id BIGINT, note STRING) USING delta")
	exec("INSERT INTO notes VALUES (?, ?)", 1, "it's")
	exec("INSERT INTO notes VALUES (?, NULL)", 2)
	exec("OPTIMIZE notes")

	var rows, files int
	var note string
	check(db.QueryRow("SELECT count(*), count(DISTINCT _metadata.file_path), max(note) FROM notes WHERE id > ?", 0).Scan(&rows, &files, &note))
	fmt.Printf("%d rows, %d file, %s\n", rows, files, note)

	_, err = db.Exec("VACUUM missing")
	if failure, ok := errors.AsType[*executor.Error](err); ok {
		fmt.Println(failure.Class)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
