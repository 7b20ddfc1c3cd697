//go:build unix

// Package probe counts and forces conditions. Its source is copied into the instrumented bridge, so it imports only
// the standard library.
package probe

import (
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"
)

// The environment variables of an instrumented process. Condition i has the outcomes 2i (false) and 2i+1 (true).
const (
	// CountersVariable names a file with one native-endian uint32 for each outcome, which the process increments.
	CountersVariable = "CROSSTEST_COUNTERS"
	// MutantVariable is the outcome that its condition always has.
	MutantVariable = "CROSSTEST_MUTANT"
)

var (
	counters      []uint32
	forcedOutcome = -1
)

// Observe counts the outcome of a condition, and returns its value or the forced one.
func Observe(condition int, value bool) bool {
	outcome := 2 * condition
	if value {
		outcome++
	}
	if outcome < len(counters) {
		atomic.AddUint32(&counters[outcome], 1)
	}
	return value != (outcome^1 == forcedOutcome)
}

func init() {
	if err := configure(os.Getenv(CountersVariable), os.Getenv(MutantVariable)); err != nil {
		panic(err)
	}
	if forcedOutcome >= 0 {
		go limitMemory()
	}
}

func configure(countersPath, mutant string) (err error) {
	if mutant != "" {
		if forcedOutcome, err = strconv.Atoi(mutant); err != nil {
			return fmt.Errorf("%s: %w", MutantVariable, err)
		}
	}
	if countersPath == "" {
		return nil
	}
	file, err := os.OpenFile(countersPath, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	stat, err := file.Stat()
	if err != nil {
		return err
	}
	memory, err := syscall.Mmap(int(file.Fd()), 0, int(stat.Size()), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	if err != nil {
		return fmt.Errorf("map %s: %w", countersPath, err)
	}
	counters = unsafe.Slice((*uint32)(unsafe.Pointer(&memory[0])), len(memory)/4)
	return nil
}

// limitMemory ends a mutant that recurses or allocates without bound.
func limitMemory() {
	const maxStackSize, maxHeapSize = 128 << 20, 2 << 30
	debug.SetMaxStack(maxStackSize)
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for range time.Tick(time.Second) {
		if metrics.Read(live); live[0].Value.Uint64() > maxHeapSize {
			panic("the mutant's heap exceeds 2 GiB")
		}
	}
}
