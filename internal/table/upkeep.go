package table

// Upkeeper keeps a table's log short and its statistics whole.
type Upkeeper interface{}
