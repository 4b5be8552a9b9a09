package state

import "slices"

// State is one version of a warehouse's records. A warehouse's names are in lower case.
type State struct {
	Records
	Catalogs []Catalog `json:"catalogs,omitempty"`
}

// Records is what is known of one catalog.
type Records struct {
	Properties map[string]string `json:"properties,omitempty"`
	Schemas    []Schema          `json:"schemas,omitempty"`
	Tables     []Registration    `json:"tables,omitempty"`
}

// Schema is a schema that was created or given properties.
type Schema struct {
	// Parents are the schemas that it is nested in, outermost first.
	Parents    []string          `json:"parents,omitempty"`
	Name       string            `json:"name"`
	Properties map[string]string `json:"properties,omitempty"`
}

// Registration names a table that lives at a location of its own.
type Registration struct {
	Schema   string `json:"schema"`
	Name     string `json:"name"`
	Location string `json:"location"`
	// Format is set when it is not the one that looking at the location would find.
	Format string `json:"format,omitempty"`
}

// Catalog is one that CREATE CATALOG named. Another warehouse has a state of its
// own, so only an Iceberg catalog has Records here.
type Catalog struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Location is the directory of a catalog that is one.
	Location string            `json:"location,omitempty"`
	Options  map[string]string `json:"options,omitempty"`
	Records
}

// Catalog returns a catalog's record, or nil.
func (s *State) Catalog(name string) *Catalog {
	if i := slices.IndexFunc(s.Catalogs, func(c Catalog) bool { return c.Name == name }); i >= 0 {
		return &s.Catalogs[i]
	}
	return nil
}

// RemoveCatalog forgets a catalog.
func (s *State) RemoveCatalog(name string) {
	s.Catalogs = slices.DeleteFunc(s.Catalogs, func(c Catalog) bool { return c.Name == name })
}

// path returns the schema's name after those of its parents.
func (s Schema) path() []string { return append(slices.Clone(s.Parents), s.Name) }

// Schema returns a schema's record, or nil.
func (r *Records) Schema(path []string) *Schema {
	last := len(path) - 1
	for i, schema := range r.Schemas {
		if last >= 0 && schema.Name == path[last] && slices.Equal(schema.Parents, path[:last]) {
			return &r.Schemas[i]
		}
	}
	return nil
}

// AddSchema returns a schema's record, making it if need be.
func (r *Records) AddSchema(path []string) *Schema {
	if last := len(path) - 1; r.Schema(path) == nil {
		r.Schemas = append(r.Schemas, Schema{Parents: path[:last], Name: path[last]})
	}
	return r.Schema(path)
}

// RemoveSchema forgets a schema, those nested in it, and the tables registered in it.
func (r *Records) RemoveSchema(path []string) {
	r.Schemas = slices.DeleteFunc(r.Schemas, func(schema Schema) bool {
		return len(schema.Parents)+1 >= len(path) && slices.Equal(schema.path()[:len(path)], path)
	})
	r.Tables = slices.DeleteFunc(r.Tables, func(t Registration) bool { return len(path) == 1 && t.Schema == path[0] })
}

// Registered returns a schema's registered tables by name.
func (r *Records) Registered(schema string) map[string]Registration {
	byName := map[string]Registration{}
	for _, registration := range r.Tables {
		if registration.Schema == schema {
			byName[registration.Name] = registration
		}
	}
	return byName
}

// RemoveTable forgets a registered table.
func (r *Records) RemoveTable(schema, name string) {
	r.Tables = slices.DeleteFunc(r.Tables, func(t Registration) bool { return t.Schema == schema && t.Name == name })
}
