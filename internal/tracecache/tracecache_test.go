package tracecache

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/trace"
)

func TestCorruptEntryIsAMiss(t *testing.T) {
	cache, key, steps := New(t.TempDir(), DefaultMaxBytes), NewKey([]byte("a"), []byte("b")), trace.Trace{{Error: "stored"}}
	cache.Store(key, steps)
	loaded, _ := cache.Load(key)
	require.Equal(t, steps, loaded)
	entry, err := os.ReadFile(cache.getPath(key))
	require.NoError(t, err)

	otherKey := NewKey([]byte("ab"))
	require.NoError(t, os.WriteFile(cache.getPath(otherKey), entry, 0o600))
	_, found := cache.Load(otherKey)
	assert.False(t, found, "an entry under another name")
	for _, corrupt := range []string{"", string(entry[:len(entry)-1]), strings.Replace(string(entry), "stored", "edited", 1)} {
		require.NoError(t, os.WriteFile(cache.getPath(key), []byte(corrupt), 0o600))
		_, found := cache.Load(key)
		assert.False(t, found)
	}
}

func TestLeastRecentlyUsedEntriesAreEvicted(t *testing.T) {
	const maxBytes = 100_000
	dir := t.TempDir()
	cache, userFile := New(dir, maxBytes), filepath.Join(dir, "notes.trace")
	require.NoError(t, os.WriteFile(userFile, nil, 0o600))
	for i := range byte(30) {
		cache.Store(Key{i}, trace.Trace{{Error: strings.Repeat("x", 10_000)}})
		require.NoError(t, os.Chtimes(cache.getPath(Key{i}), time.Time{}, time.Unix(int64(i), 0)))
		_, found := cache.Load(Key{0})
		require.True(t, found, "the entry in use")
	}
	assert.NoFileExists(t, cache.getPath(Key{1}))
	assert.FileExists(t, cache.getPath(Key{29}))
	assert.FileExists(t, userFile)
	assert.LessOrEqual(t, cache.evictDownTo(1<<30), int64(maxBytes))
}
