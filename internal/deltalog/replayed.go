package deltalog

// Replayed counts the commits after the version's checkpoint. It is 0 for a
// snapshot whose files lack their statistics.
func (s *Snapshot) Replayed() int { return len(s.replayed) }
