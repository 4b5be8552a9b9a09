package schema

import "cmp"

// KeepIdentityMarks moves each identity column's high-water mark on to where it
// stands in a later schema, so that no value is given out twice. It reports
// whether any moved.
func (d *Document) KeepIdentityMarks(later *Document) (moved bool) {
	storedName := func(f *field) string { return cmp.Or(f.get(physicalNameKey).Str, f.Name) }
	for i := range d.root.Fields {
		column := &d.root.Fields[i]
		for _, successor := range later.root.Fields {
			step, mark, laterMark := column.get(ruleIdentityStep), column.get(ruleIdentityMark), successor.get(ruleIdentityMark)
			if storedName(&successor) != storedName(column) || !step.Exists() || !laterMark.Exists() {
				continue
			}
			if !mark.Exists() || cmp.Compare(laterMark.Int(), mark.Int()) == cmp.Compare(step.Int(), 0) {
				column.set(ruleIdentityMark, successor.Metadata[ruleIdentityMark])
				moved = true
			}
		}
	}
	return moved
}
