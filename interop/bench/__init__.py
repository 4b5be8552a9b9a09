"""Times lakesql beside delta-rs, Spark and DuckDB. Run it with `make bench`."""
