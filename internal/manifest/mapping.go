package manifest

import (
	"cmp"
	"fmt"
	"slices"
)

// Nearly all mappings are smaller than this, and are quicker to search than to index.
const indexFrom = 16

// mappingBuilder collects a mapping's entries. As in kubectl, the last value
// given to a key wins, even when it comes from a merge key.
type mappingBuilder struct {
	entries []entry
	index   map[string]int
}

func (b *mappingBuilder) add(e entry) {
	i := b.find(e.key)
	if i < 0 {
		b.entries = append(b.entries, e)
		return
	}
	if !e.merged && !b.entries[i].merged && e.quirk == "" {
		e.quirk = fmt.Sprintf("the key %q is given twice, and only the last value is kept", e.key)
		e.firstLine = cmp.Or(b.entries[i].firstLine, b.entries[i].line)
	}
	// Deleting this entry's lines would bring the earlier value back.
	e.until = 0
	b.entries[i] = e
}

func (b *mappingBuilder) find(key string) int {
	if len(b.entries) < indexFrom {
		return slices.IndexFunc(b.entries, func(e entry) bool { return e.key == key })
	}
	if b.index == nil {
		b.index = map[string]int{}
	}
	for i := len(b.index); i < len(b.entries); i++ {
		b.index[b.entries[i].key] = i
	}
	if i, ok := b.index[key]; ok {
		return i
	}
	return -1
}

func (b *mappingBuilder) node() *node {
	return &node{kind: mappingNode, entries: b.entries, index: b.index}
}
