package rewrite

import "math/bits"

// turn is a point in a curve's descent through the space of ranks: it says which
// column is halved next, and which half the curve visits first.
//
// The Z-order curve takes the columns in rotation, low half first, and so jumps.
// The Hilbert curve mirrors and rotates each box so that it is entered next to
// where the last was left. A level halves every column once.
type turn struct {
	hilbert bool
	columns int
	// halved counts the columns that this level has halved, and visited has a bit
	// for each: set if the curve is in the half that it visits second.
	halved  int
	visited uint
	// entry is the corner at which the curve enters the level's box, with the
	// first column in the highest bit. It leaves from the corner across axis.
	entry uint
	axis  int
}

func firstTurn(columns int, hilbert bool) turn {
	return turn{hilbert: hilbert, columns: columns, axis: columns - 1}
}

// bit is the place in a corner of the column to halve.
func (t turn) bit() int { return (t.axis + t.columns - t.halved) % t.columns }

func (t turn) column() int { return t.columns - 1 - t.bit() }

// highFirst follows a Gray code, in which each box shares a face with the last.
func (t turn) highFirst() bool { return t.hilbert && (t.visited^t.entry>>t.bit())&1 == 1 }

// into descends into the high or the low half.
func (t turn) into(high bool) turn {
	second := high != t.highFirst()
	if t.halved, t.visited = t.halved+1, t.visited<<1; second {
		t.visited |= 1
	}
	if t.halved < t.columns {
		return t
	}
	if t.hilbert {
		t.entry, t.axis = t.orientation()
	}
	t.halved, t.visited = 0, 0
	return t
}

// orientation returns the entry and axis of the box that a whole level has led to.
func (t turn) orientation() (entry uint, axis int) {
	shift := (t.axis + 1) % t.columns
	if t.visited == 0 {
		return t.entry, shift
	}
	even := (t.visited - 1) &^ 1
	corner := even ^ even>>1
	corner = (corner<<shift | corner>>(t.columns-shift)) & (1<<t.columns - 1)
	return t.entry ^ corner, (shift + bits.TrailingZeros(^((t.visited - 1) | 1))) % t.columns
}

// hilbertLevels tabulates whole levels of turns. The index is an orientation and
// then a corner; the value, the next orientation and then the corner's place.
type hilbertLevels []uint32

func newHilbertLevels(columns int) hilbertLevels {
	first := firstTurn(columns, true)
	var levels hilbertLevels
	orientations, numbers := []turn{first}, map[turn]int{first: 0}
	for done := 0; done < len(orientations); done++ {
		for corner := range 1 << columns {
			at, place := orientations[done], 0
			for range columns {
				high := corner>>at.bit()&1 == 1
				if place <<= 1; high != at.highFirst() {
					place |= 1
				}
				at = at.into(high)
			}
			if _, known := numbers[at]; !known {
				numbers[at], orientations = len(orientations), append(orientations, at)
			}
			levels = append(levels, uint32(numbers[at]<<columns|place))
		}
	}
	return levels
}

// bend turns places on the Z-order curve, of some bits for each column, into
// places on the Hilbert curve.
func (h hilbertLevels) bend(places []int64, columns, bitsEach int) {
	corners := uint32(1)<<columns - 1
	for row, zPlace := range places {
		var level uint32
		var place int64
		for shift := (bitsEach - 1) * columns; shift >= 0; shift -= columns {
			level = h[level&^corners|uint32(zPlace>>shift)&corners]
			place = place<<columns | int64(level&corners)
		}
		places[row] = place
	}
}
