package datafile

import (
	"errors"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"

	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// shredder takes one field's arrays apart into the levels and values of its leaves.
type shredder struct {
	*binding
	parts []*shredder
	// chunk and store are set for a leaf.
	chunk *parquet.ChunkWriter
	store converter
	// nulls counts the entries at which the field, or a struct above it, is NULL.
	nulls int64

	// Memory that is reused from batch to batch.
	rows, own, items trail
	picked           []int32
	booleans         []byte
	gathered         parquet.Values
}

// trail is the entries of the leaves below a field, as far as the fields above
// decide them.
type trail struct {
	// reps is empty outside lists and maps.
	reps, defs []uint8
	// cells says which cell of the field's array an entry has reached, or is ended.
	cells []int32
}

// ended marks an entry that a NULL or an empty list has stopped.
const ended = -1

func (t *trail) add(rep, def uint8, cell int32) {
	t.reps, t.defs, t.cells = append(t.reps, rep), append(t.defs, def), append(t.cells, cell)
}

func (s *shredder) shredColumn(column arrow.Array) error {
	count := column.Len()
	if s.chunk != nil && column.NullN() == 0 {
		// The usual case needs no levels, and the values are already side by side.
		return s.write(parquet.Entries{Count: count, Values: s.valuesOf(column)})
	}
	if s.chunk != nil && s.field.Nullable {
		return s.shredNullable(column)
	}
	for row := len(s.rows.cells); row < count; row++ {
		s.rows.defs, s.rows.cells = append(s.rows.defs, 0), append(s.rows.cells, int32(row))
	}
	return s.shred(column, trail{defs: s.rows.defs[:count], cells: s.rows.cells[:count]})
}

// shredNullable is shred for a leaf at the top, whose levels are its validity
// bits. It has no branch on them, since NULLs are hard to predict.
func (s *shredder) shredNullable(column arrow.Array) error {
	count, valid, offset := column.Len(), column.NullBitmapBytes(), column.Data().Offset()
	defs, picked, found := slices.Grow(s.own.defs[:0], count)[:count], slices.Grow(s.picked[:0], count)[:count], 0
	for row := range defs {
		bit := valid[(offset+row)>>3] >> ((offset + row) & 7) & 1
		defs[row], picked[found] = bit, int32(row)
		found += int(bit)
	}
	s.own.defs, s.picked, s.nulls = defs, picked[:found], s.nulls+int64(count-found)
	return s.write(parquet.Entries{Count: count, Defs: defs, Values: s.pickedValues(column)})
}

func (s *shredder) shred(column arrow.Array, above trail) error {
	if s.node == nil {
		s.nulls += int64(len(above.cells))
		return nil
	}
	here, err := s.enter(column, above)
	if err != nil {
		return err
	}
	var parts []arrow.Array
	switch column := column.(type) {
	case *array.Struct:
		for i := range column.NumField() {
			parts = append(parts, column.Field(i))
		}
	case *array.Map:
		entries := column.ListValues().(*array.Struct)
		here, parts = s.expand(column, here), []arrow.Array{entries.Field(0), entries.Field(1)}
	case *array.List:
		here, parts = s.expand(column, here), []arrow.Array{column.ListValues()}
	default:
		return s.write(parquet.Entries{Count: len(here.cells), Reps: here.reps, Defs: here.defs, Values: s.pick(column, here.cells)})
	}
	for i, part := range s.parts {
		if err := part.shred(parts[i], here); err != nil {
			return err
		}
	}
	return nil
}

// enter ends the entries at which the field is NULL, and deepens the others.
func (s *shredder) enter(column arrow.Array, above trail) (trail, error) {
	s.own = trail{reps: above.reps, defs: append(s.own.defs[:0], above.defs...), cells: append(s.own.cells[:0], above.cells...)}
	valid, offset, hasNulls := column.NullBitmapBytes(), column.Data().Offset(), column.NullN() > 0
	defs, cells, present := s.own.defs, s.own.cells, s.present
	for i, cell := range cells {
		switch {
		case cell == ended:
			s.nulls++
		case !hasNulls || bitutil.BitIsSet(valid, offset+int(cell)):
			defs[i] = present
		case s.field.Nullable:
			cells[i] = ended
			s.nulls++
		default:
			return trail{}, fault.New(classNotNull, "NOT NULL constraint violated for column %s", s.path).
				WithNext("give it a value in every row")
		}
	}
	return s.own, nil
}

// expand gives each item of a list or map an entry of its own.
func (s *shredder) expand(list array.ListLike, lists trail) trail {
	s.items = trail{reps: s.items.reps[:0], defs: s.items.defs[:0], cells: s.items.cells[:0]}
	for i, cell := range lists.cells {
		var rep uint8
		if len(lists.reps) > 0 {
			rep = lists.reps[i]
		}
		var from, to int64
		if cell != ended {
			from, to = list.ValueOffsets(int(cell))
		}
		if from == to {
			s.items.add(rep, lists.defs[i], ended)
		}
		for item := from; item < to; item++ {
			s.items.add(rep, s.repeated.Def, int32(item))
			rep = s.repeated.Rep
		}
	}
	return s.items
}

// pick returns the values of a leaf's array at the cells that entries reached.
func (s *shredder) pick(column arrow.Array, cells []int32) parquet.Values {
	s.picked = slices.Grow(s.picked[:0], len(cells))
	for _, cell := range cells {
		if cell != ended {
			s.picked = append(s.picked, cell)
		}
	}
	return s.pickedValues(column)
}

func (s *shredder) pickedValues(column arrow.Array) parquet.Values {
	if len(s.picked) == 0 {
		s.gathered.Reset(s.valuesOf(array.NewSlice(column, 0, 0)).Width)
		return s.gathered
	}
	// A list's values may be far more than this batch refers to.
	first, last := s.picked[0], s.picked[len(s.picked)-1]
	values := s.valuesOf(array.NewSlice(column, int64(first), int64(last)+1))
	if values.Len() == len(s.picked) {
		return values
	}
	if first > 0 {
		for i := range s.picked {
			s.picked[i] -= first
		}
	}
	s.gathered.Reset(values.Width)
	s.gathered.Gather(values, s.picked)
	return s.gathered
}

// valuesOf returns all cells of a leaf's array, whatever its NULL cells hold.
func (s *shredder) valuesOf(column arrow.Array) parquet.Values {
	data := column.Data()
	from, to := data.Offset(), data.Offset()+data.Len()
	var whole parquet.Values
	switch kind := s.field.Type.Kind; {
	case kind == table.Boolean:
		s.booleans = s.booleans[:0]
		for bit := from; bit < to; bit++ {
			s.booleans = append(s.booleans, data.Buffers()[1].Bytes()[bit>>3]>>(bit&7)&1)
		}
		return parquet.ValuesOf(s.booleans)
	case isBytes(kind):
		whole = parquet.Values{Offsets: arrow.GetData[int32](bytesOf(data, 1)), Data: bytesOf(data, 2)}
	default:
		whole = parquet.Values{Width: s.arrowType.(arrow.FixedWidthDataType).Bytes(), Data: bytesOf(data, 1)}
	}
	if from == to {
		return parquet.Values{Width: whole.Width}
	}
	return whole.Slice(from, to)
}

func bytesOf(data arrow.ArrayData, buffer int) []byte {
	if data.Buffers()[buffer] == nil {
		return nil
	}
	return data.Buffers()[buffer].Bytes()
}

func (s *shredder) write(entries parquet.Entries) (err error) {
	if entries.Values, err = s.store(entries.Values); err != nil {
		if misfit, ok := errors.AsType[*fault.Error](err); ok {
			return fault.New(misfit.Class, "%s: %s", s.path, misfit.Message).WithNext("%s", misfit.Next)
		}
		return fault.New(classOutOfRange, "cannot store %s as %s", s.path, s.field.Type).WithCause(err)
	}
	s.chunk.Append(entries)
	return nil
}
