package source

import (
	"bytes"
	"crypto/sha1" //nolint:gosec // git's name for a blob, not a safeguard
	"encoding/hex"
	"fmt"
	"io"
)

// BlobHash returns git's hash of the given content.
func BlobHash(content []byte) string {
	hash, _ := hashBlob(bytes.NewReader(content), int64(len(content))) // Reading from memory cannot fail.
	return hash
}

func hashBlob(content io.Reader, size int64) (string, error) {
	blob := sha1.New() //nolint:gosec // see the import
	blob.Write(fmt.Appendf(nil, "blob %d\x00", size))
	_, err := io.Copy(blob, content)
	return hex.EncodeToString(blob.Sum(nil)), err
}
