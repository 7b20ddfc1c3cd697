package crosstests

import (
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// This file reads what package testing has no methods for. Each function returns a harmless default
// if a Go release changes those fields.

// getField follows a path of pointers and struct fields. The result is invalid if one is nil or missing.
func getField(v reflect.Value, names ...string) reflect.Value {
	for _, name := range names {
		if v = reflect.Indirect(v); v.Kind() != reflect.Struct {
			return reflect.Value{}
		}
		v = v.FieldByName(name)
	}
	return v
}

// holdsSlot reports whether t or an ancestor is parallel.
func holdsSlot(t *testing.T) bool {
	for ; t != nil; t = getParent(t) {
		if parallel := getField(reflect.ValueOf(t), "isParallel"); parallel.Kind() == reflect.Bool && parallel.Bool() {
			return true
		}
	}
	return false
}

// getParent returns the test that ran t as a subtest, or nil.
func getParent(t *testing.T) *testing.T {
	parent := getField(reflect.ValueOf(t), "parent")
	level, name := getField(parent, "level"), getField(parent, "name")
	// The parent is the first field of its T. A fuzz test's is in an F instead.
	if !level.CanInt() || level.Int() < 1 || name.Kind() != reflect.String || parent.Type().Elem() != reflect.TypeFor[testing.T]().Field(0).Type ||
		!strings.HasPrefix(name.String(), "Test") {
		return nil
	}
	return (*testing.T)(parent.UnsafePointer())
}

// subtestNumber is the suffix that makes a repeated or empty subtest name unique.
var subtestNumber = regexp.MustCompile(`^(.*)#(\d+)$`)

// isDeclaredUnder reports whether t called Run for the subtest name or an ancestor of it, even if -run or -skip excluded that.
func isDeclaredUnder(t *testing.T, name string) bool {
	matcher := getField(reflect.ValueOf(t), "tstate", "match")
	lock, counts := getField(matcher, "mu"), getField(matcher, "subNames")
	if !lock.IsValid() || !counts.IsValid() || lock.Type() != reflect.TypeFor[sync.Mutex]() || counts.Type() != reflect.TypeFor[map[string]int32]() {
		return true
	}
	mutex := (*sync.Mutex)(lock.Addr().UnsafePointer())
	mutex.Lock()
	defer mutex.Unlock()
	countByName := *(*map[string]int32)(counts.Addr().UnsafePointer())
	for ; len(name) > len(t.Name()); name = name[:strings.LastIndexByte(name, '/')] {
		if countByName[name] > 0 {
			return true
		}
		if match := subtestNumber.FindStringSubmatch(name); match != nil {
			if number, _ := strconv.Atoi(match[2]); int(countByName[match[1]]) > number {
				return true
			}
		}
	}
	return false
}
