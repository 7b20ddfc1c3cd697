// Package tracecache stores traces on disk by key, within a size bound. Any failure is a cache miss.
package tracecache

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/crosstest/crosstest/trace"
)

// DefaultMaxBytes is the size bound of the user's cache.
const DefaultMaxBytes = 256 << 20

// A Key is the digest of everything that a trace depends on.
type Key [sha256.Size]byte

// NewKey returns the key of parts, whose boundaries are significant.
func NewKey(parts ...[]byte) Key {
	digests := sha256.New()
	for _, part := range parts {
		digest := sha256.Sum256(part)
		digests.Write(digest[:])
	}
	return Key(digests.Sum(nil))
}

// A Cache is safe for concurrent use, also by several processes.
type Cache struct {
	dir      string
	maxBytes int64

	mu sync.Mutex
	// freeBytes is what may be written before the directory is measured again.
	freeBytes int64
}

// New returns the cache in dir, which is created when it is first written.
func New(dir string, maxBytes int64) *Cache { return &Cache{dir: dir, maxBytes: maxBytes} }

func (c *Cache) getPath(key Key) string {
	return filepath.Join(c.dir, hex.EncodeToString(key[:])+".trace")
}

var entryPattern = regexp.MustCompile(`^[0-9a-f]{64}\.trace$`)

// Load returns the trace that was stored under key. An entry is its checksum, which covers the key, and then the trace.
func (c *Cache) Load(key Key) (steps trace.Trace, found bool) {
	entry, err := os.ReadFile(c.getPath(key))
	if err != nil || len(entry) < len(key) {
		return nil, false
	}
	checksum, encoded := Key(entry[:len(key)]), entry[len(key):]
	if checksum != NewKey(key[:], encoded) || gob.NewDecoder(bytes.NewReader(encoded)).Decode(&steps) != nil {
		return nil, false
	}
	_ = os.Chtimes(c.getPath(key), time.Time{}, time.Now()) // The least recently used entries are evicted first.
	return steps, true
}

// Store saves steps under key, if it can. The files are private, because a trace has the case's sensitive values.
func (c *Cache) Store(key Key, steps trace.Trace) {
	var encoded bytes.Buffer
	if gob.NewEncoder(&encoded).Encode(steps) != nil || os.MkdirAll(c.dir, 0o700) != nil {
		return
	}
	checksum := NewKey(key[:], encoded.Bytes())
	entry := append(checksum[:], encoded.Bytes()...)
	if c.reserve(int64(len(entry))) {
		_ = os.WriteFile(c.getPath(key), entry, 0o600) // The checksum rejects a partial write.
	}
}

// reserve makes room for size bytes, and reports whether they fit.
func (c *Cache) reserve(size int64) bool {
	// Evicting down to three quarters keeps the directory from being listed for every entry.
	headroom := c.maxBytes / 4
	if size > headroom {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.freeBytes < size {
		c.freeBytes = c.maxBytes - c.evictDownTo(c.maxBytes-headroom)
	}
	c.freeBytes -= size
	return true
}

// evictDownTo removes the least recently used entries, and returns the size of the others.
func (c *Cache) evictDownTo(targetBytes int64) (totalBytes int64) {
	var files []fs.FileInfo
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entryPattern.MatchString(entry.Name()) {
			files, totalBytes = append(files, info), totalBytes+info.Size()
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for ; totalBytes > targetBytes; files = files[1:] {
		_ = os.Remove(filepath.Join(c.dir, files[0].Name()))
		totalBytes -= files[0].Size()
	}
	return totalBytes
}
