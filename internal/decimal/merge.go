package decimal

// Merge adds a sum of another array, and its count.
func (s *Sums) Merge(id uint32, from *Sums, fromID uint32) {
	t, f := &s.sums[id], &from.sums[fromID]
	t.count += f.count
	s.addWide(t, f.coef, f.exp)
	if f.overflow != 0 {
		o := from.overflows[f.overflow-1]
		s.addBig(t, &o.coef, o.exp)
	}
}

// Put is Add, but faster where the sum is empty or has the total's exponent.
func (s *Sums) Put(id uint32, total Decimal, count int64) {
	if total.big != nil {
		s.Add(id, total, count)
		return
	}
	t, coef := &s.sums[id], total.word.Coef
	t.count += count
	s.addWide(t, int128{uint64(coef), uint64(coef >> 63)}, total.word.Exp)
}

// addWide is addTerm with shortcuts for the terms that need no shift.
func (s *Sums) addWide(t *sum, term int128, exp int32) {
	switch total := t.coef.add(term); {
	case t.coef == int128{}:
		t.coef, t.exp = term, exp
	case t.exp == exp && total.roomy():
		t.coef = total
	default:
		s.addTerm(t, term, exp)
	}
}
