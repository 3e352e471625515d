package stage

import (
	"math/rand/v2"

	"keystat/internal/keyset"
	"keystat/internal/record"
	"keystat/internal/slab"
)

const (
	maxPrivateBytes = 16 << 20
	// A private table pays only if its keys recur this often before it fills.
	worthwhileRepeats = 8
	// When it does not pay, it is tried again after this many times the records that it took.
	retryAfter = 200
	// Records wait until they are worth a shard's lock, and wait for that lock
	// only when they are many. These are bytes, shared among the shards.
	fewPending, manyPending = 192 << 10, 768 << 10
)

// gatherer is one worker's way into the shards. While keys recur it combines
// them in a private table, with no lock. Otherwise it deals records out in batches.
type gatherer struct {
	shared   *shards
	private  *table
	absorbed int // records in the private table
	bypass   int // records still to be dealt out before it is tried again

	pending []record.Batch // by shard
	groups  [][]uint32
}

func newGatherer(shared *shards, private *table) *gatherer {
	n := len(shared.tables)
	return &gatherer{shared: shared, private: private, pending: make([]record.Batch, n), groups: slab.Private[[]uint32](n)}
}

func (g *gatherer) add(batch *record.Batch) error {
	if g.bypass <= 0 && !g.private.makeRoom(batch.Len()) {
		if g.absorbed < worthwhileRepeats*g.private.len() {
			g.bypass = retryAfter * g.absorbed
		}
		if err := g.drain(); err != nil {
			return err
		}
		g.private.makeRoom(batch.Len())
	}
	if g.bypass > 0 {
		g.bypass -= batch.Len()
		return g.deal(batch)
	}
	g.private.add(batch)
	g.absorbed += batch.Len()
	return nil
}

func (g *gatherer) deal(batch *record.Batch) error {
	batch.Keys.Partition(g.groups)
	for shard, indexes := range g.groups {
		pending, lock := &g.pending[shard], &g.shared.locks[shard]
		pending.AppendPicked(batch, indexes)
		switch load := pending.Bytes() * len(g.groups); {
		case load >= manyPending:
			lock.Lock()
		case load < fewPending || !lock.TryLock():
			continue
		}
		if err := g.deliver(shard); err != nil {
			return err
		}
	}
	return nil
}

// deliver adds the pending records to a shard, and unlocks it.
func (g *gatherer) deliver(shard int) error {
	defer g.shared.locks[shard].Unlock()
	pending := &g.pending[shard]
	if pending.Len() == 0 {
		return nil
	}
	if err := g.shared.makeRoom(shard, pending.Len()); err != nil {
		return err
	}
	g.shared.tables[shard].add(pending)
	pending.Clear()
	return nil
}

// drain merges the private table into the shards.
func (g *gatherer) drain() error {
	const step = 64 // keys, whose quantiles may take much memory between two checks of the limit
	g.private.keys.Partition(g.groups)
	var keys keyset.Batch
	var e entry
	// Workers that all started at one shard would queue there.
	for _, shard := range rand.Perm(len(g.groups)) {
		for ids := g.groups[shard]; len(ids) > 0; ids = ids[min(step, len(ids)):] {
			if err := g.mergeInto(shard, ids[:min(step, len(ids))], &keys, &e); err != nil {
				return err
			}
		}
	}
	g.private.clear()
	g.absorbed = 0
	return nil
}

func (g *gatherer) mergeInto(shard int, ids []uint32, keys *keyset.Batch, e *entry) error {
	keys.Clear()
	for _, id := range ids {
		keys.AppendFrom(&g.private.keys.List, id)
	}
	g.shared.locks[shard].Lock()
	defer g.shared.locks[shard].Unlock()
	if err := g.shared.makeRoom(shard, len(ids)); err != nil {
		return err
	}
	target := g.shared.tables[shard]
	for i, id := range target.idsOf(keys) {
		g.private.load(ids[i], e)
		if err := target.merge(id, e.columns, e.id); err != nil {
			return err
		}
	}
	return nil
}

// finish hands over all that the worker still holds.
func (g *gatherer) finish() error {
	for shard := range g.pending {
		g.shared.locks[shard].Lock()
		if err := g.deliver(shard); err != nil {
			return err
		}
	}
	return g.drain()
}
