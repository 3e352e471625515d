package stage

// workerBytes is the memory that a worker needs besides tables: its chunk, batches and output.
const workerBytes = 2 << 20

// affordable returns the number of workers that a budget allows, and what it then leaves for tables.
func affordable(threads, memory int) (workers, tableBytes int) {
	const free = 4 // these come out of the allowance beyond the budget
	workers = min(threads, free+memory/(4*workerBytes))
	return workers, memory - max(workers-free, 0)*workerBytes
}
