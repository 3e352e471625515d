package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// workload is a file that its seed makes the same everywhere.
type workload struct {
	name   string
	rows   int
	header string
	row    func(dst []byte, random *rand.Rand, i int) []byte
}

var (
	few  = workload{name: "few", rows: 20e6, row: pairs(randomKey(10_000, 3))}
	many = workload{name: "many", rows: 20e6, row: pairs(randomKey(2e6, 8))}

	doubles = workload{name: "doubles", rows: 10e6, row: func(dst []byte, random *rand.Rand, i int) []byte {
		dst = append(randomKey(1000, 3)(dst, random, i), '\t')
		return strconv.AppendFloat(dst, 1000*random.NormFloat64(), 'g', -1, 64)
	}}

	csv = workload{name: "csv", rows: 6e6, header: "id,region,product,note,day,price,quantity\n", row: func(dst []byte, random *rand.Rand, i int) []byte {
		dst = appendWord(append(strconv.AppendInt(dst, int64(i), 10), ','), random.Uint64N(20), 4, 9)
		dst = appendWord(append(dst, ','), 100+random.Uint64N(500), 5, 12)
		note := "standard"
		if random.IntN(10) == 0 {
			note = []string{`"gift, wrapped"`, `"says ""urgent"""`}[random.IntN(2)]
		}
		return fmt.Appendf(dst, ",%s,2026-%02d-%02d,%d.%02d,%d",
			note, 1+random.IntN(12), 1+random.IntN(28), random.IntN(500), random.IntN(100), 1+random.IntN(40))
	}}
)

type keyMaker func(dst []byte, random *rand.Rand, i int) []byte

func randomKey(keys uint64, shortest int) keyMaker {
	return func(dst []byte, random *rand.Rand, _ int) []byte {
		return appendWord(dst, random.Uint64N(keys), shortest, 17)
	}
}

// appendWord adds the n-th of a sequence of random words.
func appendWord(dst []byte, n uint64, shortest, longest int) []byte {
	var letters rand.PCG
	letters.Seed(n, n*0x9e3779b97f4a7c15)
	for range shortest + int(letters.Uint64()%uint64(longest-shortest+1)) {
		dst = append(dst, byte('a'+letters.Uint64()%26))
	}
	return dst
}

// pairs gives each key a value below 10,000, with 0 to 2 decimals.
func pairs(key keyMaker) func([]byte, *rand.Rand, int) []byte {
	return func(dst []byte, random *rand.Rand, i int) []byte {
		dst = strconv.AppendInt(append(key(dst, random, i), '\t'), random.Int64N(10_000), 10)
		for place := range random.IntN(3) {
			if place == 0 {
				dst = append(dst, '.')
			}
			dst = append(dst, byte('0'+random.IntN(10)))
		}
		return dst
	}
}

// shapes are inputs that might send a table over a cliff. The first is the ordinary one.
var shapes = []workload{
	{name: "ordinary", rows: 5e6, row: few.row},
	{name: "one-hot-key", rows: 5e6, row: pairs(randomKey(1, 8))},
	{name: "one-huge-value-a-key", rows: 5e6, row: func(dst []byte, random *rand.Rand, i int) []byte {
		if i < 10_000 {
			return append(appendWord(dst, uint64(i), 3, 17), "\t1e300"...)
		}
		return few.row(dst, random, i)
	}},
	{name: "long-keys", rows: 5e6, row: pairs(func(dst []byte, random *rand.Rand, _ int) []byte {
		return appendWord(dst, random.Uint64N(10_000), 80, 120)
	})},
	{name: "shared-prefix", rows: 5e6, row: pairs(func(dst []byte, random *rand.Rand, _ int) []byte {
		return strconv.AppendInt(append(dst, strings.Repeat("/path", 19)...), random.Int64N(500_000), 10)
	})},
	{name: "all-distinct", rows: 5e6, row: pairs(func(dst []byte, _ *rand.Rand, i int) []byte { return appendWord(dst, uint64(i), 10, 17) })},
}

// file returns the workload's path, and writes it if it is not there.
func (b *bench) file(w workload) string {
	path := filepath.Join(b.dir, w.name+".txt")
	if _, err := os.Stat(path); err == nil {
		return path
	}
	file := must(os.Create(path + ".unfinished"))
	out, random := bufio.NewWriterSize(file, 1<<20), rand.New(rand.NewPCG(1, 2))
	must(out.WriteString(w.header))
	for i := range w.rows {
		must(out.Write(append(w.row(out.AvailableBuffer(), random, i), '\n')))
	}
	check(out.Flush())
	check(file.Sync()) // or the disk would be busy during the runs
	check(file.Close())
	check(os.Rename(file.Name(), path))
	return path
}
