package keyset

import (
	"math/bits"

	"keystat/internal/slab"
)

// Set is a list of distinct keys, whose ids are their places in it. The caller
// makes room, by Resize, before it adds any.
type Set struct {
	List
	// slots is a hash table with linear probing, built at the first look-up. In
	// the bits that address it, a slot holds an id plus one; in the others, those
	// of the key's hash, which spares most collisions a look at the key.
	slots []uint32
}

const (
	// MaxKeys is the most keys that a set can hold.
	MaxKeys = 1 << 30
	// KeyBytes is the most memory that room for one key takes, with its slots.
	KeyBytes = inlineBytes + 4*4
)

// Capacity returns the number of keys that there is room for.
func (s *Set) Capacity() int { return cap(s.keys) }

// Resize makes room for n keys, which is more than before.
func (s *Set) Resize(n int) {
	s.keys, s.slots = slab.Resize(s.keys, n)[:len(s.keys)], nil
}

// Clear removes all keys, keeping the room for them.
func (s *Set) Clear() {
	s.List, s.slots = List{keys: s.keys[:0]}, s.slots[:0]
}

// Bytes returns the memory held, counting the slots even before they are built.
func (s *Set) Bytes() int { return slab.Bytes(s.keys) + 4*s.slotCount() + s.blockBytes }

// slotCount leaves at least half of the slots free.
func (s *Set) slotCount() int { return 1 << bits.Len(uint(max(2*cap(s.keys)-1, 1))) }

func (s *Set) index() {
	if n := s.slotCount(); cap(s.slots) == n {
		s.slots = s.slots[:n]
		clear(s.slots)
	} else {
		s.slots = slab.Resize[uint32](nil, n)
	}
	mask := uint32(len(s.slots) - 1)
	for id := range s.keys {
		hash := s.keys[id].hash()
		at := hash & mask
		for s.slots[at] != 0 {
			at = (at + 1) & mask
		}
		s.slots[at] = hash&^mask | uint32(id+1)
	}
}

// AddNew adds a key that the caller knows to be absent. Until the first
// look-up, that costs no hashing.
func (s *Set) AddNew(key []byte) (id uint32) {
	s.keys, s.slots = append(s.keys, s.pack(key)), s.slots[:0]
	return uint32(len(s.keys) - 1)
}

// IDs sets the id of each key in a batch, adding those that are absent. Each
// step runs over the whole batch, so that its cache misses overlap.
func (s *Set) IDs(ids []uint32, batch *Batch) {
	if len(s.slots) == 0 {
		s.index()
	}
	ids = ids[:len(batch.hashes)]
	if len(s.keys) == 0 {
		for i := range ids {
			ids[i] = s.findOrAdd(batch, i)
		}
		return
	}
	if slab.Uncached(s.slots) {
		mask := uint32(len(s.slots) - 1)
		for i, hash := range batch.hashes {
			ids[i] = hash & mask
		}
		slab.Prefetch(s.slots, ids)
	}
	guessIDs(ids, batch.hashes, s.slots)
	s.Prefetch(ids)
	for i := 0; ; i++ {
		i += confirm(ids[i:], batch.keys[i:], s.keys)
		if i == len(ids) {
			return
		}
		ids[i] = s.findOrAdd(batch, i)
	}
}

// guessIDs finds the first id whose hash bits match, or else guesses 0.
func guessIDs(ids, hashes, slots []uint32) {
	mask := uint32(len(slots) - 1)
	ids = ids[:len(hashes)]
	for i, hash := range hashes {
		at := hash & mask
		slot := slots[at]
		for slot^hash > mask && slot != 0 {
			at = (at + 1) & mask
			slot = slots[at]
		}
		ids[i] = max(slot&mask, 1) - 1
	}
}

// confirm returns how many guesses are plainly right before one needs the general path.
func confirm(ids []uint32, wanted, keys []packed) int {
	wanted = wanted[:len(ids)]
	for i, id := range ids {
		have, want := &keys[id], &wanted[i]
		if (have.a^want.a)|(have.b^want.b)|(have.c^want.c) != 0 || want.long() {
			return i
		}
	}
	return len(ids)
}

func (s *Set) findOrAdd(batch *Batch, i int) uint32 {
	mask := uint32(len(s.slots) - 1)
	key, hash := &batch.keys[i], batch.hashes[i]
	for at := hash & mask; ; at = (at + 1) & mask {
		slot := s.slots[at]
		if slot == 0 {
			s.keys = append(s.keys, s.adopt(&batch.List, *key))
			s.slots[at] = hash&^mask | uint32(len(s.keys))
			return uint32(len(s.keys) - 1)
		}
		if id := slot&mask - 1; slot^hash <= mask && s.equal(id, &batch.List, key) {
			return id
		}
	}
}
