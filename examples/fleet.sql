-- Runs once for each row of fleet.csv, on the table that maintenance.sql builds.
--   lakesql --warehouse example-warehouse --vars fleet.csv -f fleet.sql --report lake.html

OPTIMIZE ${table} WHERE ${predicate} ZORDER BY (${zorder});
VACUUM ${table} RETAIN ${retention} HOURS;
