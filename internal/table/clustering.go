package table

// Clusterer changes how a table is clustered.
type Clusterer interface{}
