// Package selftest contains end-to-end tests and benchmarks of the harness: it detects planted faults, reports no
// false positives, and gives the same results in every execution mode.
package selftest
