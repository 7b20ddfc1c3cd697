package runner

import "sync/atomic"

// A semaphore limits concurrency, and counts its waiters.
type semaphore struct {
	slots   chan struct{}
	waiting atomic.Int64
}

func newSemaphore(size int) *semaphore { return &semaphore{slots: make(chan struct{}, size)} }

func (s *semaphore) size() int { return cap(s.slots) }

// acquire blocks until a slot is free, and returns the function that releases it.
func (s *semaphore) acquire() (release func()) {
	s.waiting.Add(1)
	s.slots <- struct{}{}
	s.waiting.Add(-1)
	return func() { <-s.slots }
}
