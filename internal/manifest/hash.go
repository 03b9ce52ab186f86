package manifest

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
)

// Hash is equal for values that give the same JSON.
type Hash struct {
	Sum [sha256.Size]byte
	// Size is about that of the JSON.
	Size int
}

// Hash takes a fraction of the time of hashing the value's JSON.
func (n *Node) Hash() Hash {
	digest := sha256.New()
	h := hasher{out: bufio.NewWriter(digest)}
	h.value(n)
	_ = h.out.Flush() // A hash takes every write.
	return Hash{[sha256.Size]byte(digest.Sum(nil)), h.size}
}

type hasher struct {
	out  *bufio.Writer
	size int
}

// These mark the start of an entry and the end of a value, and are no NodeKind.
const entryMark, endMark = 0xfe, 0xff

func (h *hasher) value(n *Node) {
	h.text(byte(n.Kind), n.Text)
	for i := range n.Entries {
		if e := &n.Entries[i]; e.Value.Kind != TemplatedNode {
			h.text(entryMark, e.Key)
			h.value(e.Value)
		}
	}
	_ = h.out.WriteByte(endMark)
}

func (h *hasher) text(mark byte, text string) {
	head, _ := h.out.Write(binary.AppendUvarint(append(h.out.AvailableBuffer(), mark), uint64(len(text))))
	body, _ := h.out.WriteString(text)
	h.size += head + body
}
