-- Revenue by category, from a fact table joined to a dimension.
CREATE TABLE products (id INT, category STRING);
INSERT INTO products VALUES (1, 'books'), (2, 'books'), (3, 'garden'), (4, 'toys');
-- > num_affected_rows | num_inserted_rows
-- > 4 | 4
CREATE TABLE sales (day DATE, product_id INT, quantity INT, price DECIMAL(9, 2)) PARTITIONED BY (day);
INSERT INTO sales VALUES
  ('2029-11-30', 4, 9, 5.00), ('2029-12-01', 1, 2, 12.50), ('2029-12-01', 3, 1, 60.00),
  ('2029-12-02', 2, 1, 9.99), ('2029-12-02', 7, 1, 5.01);
-- > num_affected_rows | num_inserted_rows
-- > 5 | 5

-- The LEFT JOIN keeps the sale of a product that the dimension lacks.
SELECT coalesce(p.category, 'unknown') AS category, sum(s.quantity * s.price) AS revenue
FROM sales AS s LEFT JOIN products AS p ON s.product_id = p.id
WHERE s.day >= '2029-12-01'
GROUP BY 1
ORDER BY revenue DESC;
-- > category | revenue
-- > garden | 60.00
-- > books | 34.99
-- > unknown | 5.01
