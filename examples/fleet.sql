-- Runs once for each row of fleet.csv, on the table that maintenance.sql builds.
--   go run ./cmd/lakesql --warehouse example-warehouse --vars examples/fleet.csv -f examples/fleet.sql --report lake.html

OPTIMIZE ${table} WHERE ${predicate} ZORDER BY (${zorder});
VACUUM ${table} RETAIN ${retention} HOURS;
