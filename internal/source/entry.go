package source

import (
	"crypto/sha1" //nolint:gosec // git's name for a blob, not a safeguard
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// IsManifestName reports whether a file is named like a manifest, in any letter case.
func IsManifestName(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name)))
}

// BlobHash returns git's hash of the given content.
func BlobHash(content []byte) string {
	hash := newBlobHash(int64(len(content)))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil))
}

func newBlobHash(size int64) hash.Hash {
	blob := sha1.New() //nolint:gosec // see the import
	blob.Write(fmt.Appendf(nil, "blob %d\x00", size))
	return blob
}

// diskEntry describes the file or symlink at location under the given name.
func diskEntry(name, location string, info os.FileInfo) (Entry, error) {
	entry := Entry{Path: name, Size: info.Size(), Symlink: info.Mode()&os.ModeSymlink != 0}
	if entry.Symlink {
		target, err := readDisk(location, entry)
		entry.Hash = BlobHash(target)
		return entry, err
	}
	file, err := os.Open(location)
	if err != nil {
		return entry, err
	}
	defer file.Close()
	hash := newBlobHash(entry.Size)
	_, err = io.Copy(hash, file)
	entry.Hash = hex.EncodeToString(hash.Sum(nil))
	return entry, err
}

func readDisk(location string, entry Entry) ([]byte, error) {
	if entry.Symlink {
		target, err := os.Readlink(location)
		return []byte(filepath.ToSlash(target)), err
	}
	return os.ReadFile(location)
}

// isListed reports whether a tree on disk lists a file. A symlink may be a folder of manifests.
func isListed(name string, mode os.FileMode) bool {
	return mode&os.ModeSymlink != 0 || mode.IsRegular() && IsManifestName(name)
}

func sortByPath(entries []Entry) {
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
}
