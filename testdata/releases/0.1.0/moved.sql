-- Copied to any directory, the warehouse keeps its properties, and its Delta tables their tags and RETAIN.
-- clock: 2026-03-01T00:00:00Z
-- rows: ^Pr
DESCRIBE SCHEMA sales;
-- > Properties | [owner=finance]
-- > Predictive Optimization | ENABLE (inherited from CATALOG main)
-- columns: action
-- rows: ^vacuum
MAINTAIN TABLE sales.ledger;
-- > no rows
INSERT OVERWRITE sales.orders VALUES (21, 'Kobe', 5.00);
-- clock: 2026-04-01T00:00:00Z
-- The file of 14 goes, and the change feed's of the DELETE.
-- columns: deleted_files
VACUUM sales.orders;
-- > 2
SELECT sum(id) FROM sales.orders VERSION AS OF 'opening';
-- > 3
SELECT sum(id) FROM sales.orders VERSION AS OF 'year end';
-- > 24
SELECT sum(id) FROM sales.orders;
-- > 21
