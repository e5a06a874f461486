"""Storage: the records, the queries and the migrations."""
