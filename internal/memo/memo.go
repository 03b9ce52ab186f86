// Package memo does equal work once, in bounded memory.
package memo

import (
	"container/list"
	"sync"
)

// Recent keeps the values that were last asked for. A nil Recent keeps nothing. It is safe for concurrent use.
type Recent[Key comparable, Value any] struct {
	mutex sync.Mutex
	// room is the capacity less the sizes of the entries.
	room    int
	entries map[Key]*list.Element
	// byUse has the entry that was last asked for at its front.
	byUse list.List
}

type entry[Key comparable, Value any] struct {
	key  Key
	size int
	get  func() Value
}

// NewRecent returns a Recent whose values' sizes add up to at most capacity.
func NewRecent[Key comparable, Value any](capacity int) *Recent[Key, Value] {
	return &Recent[Key, Value]{room: capacity, entries: map[Key]*list.Element{}}
}

// Get returns the value that is kept for a key, or else that of work. Whoever asks for the key in the meantime waits for it.
func (r *Recent[Key, Value]) Get(key Key, size int, work func() Value) Value {
	if r == nil {
		return work()
	}
	return r.keep(entry[Key, Value]{key, size, sync.OnceValue(work)}).get()
}

// keep returns the entry that has the key of own, which is own if there was none. The newest entry stays, however large it is.
func (r *Recent[Key, Value]) keep(own entry[Key, Value]) entry[Key, Value] {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if kept := r.entries[own.key]; kept != nil {
		r.byUse.MoveToFront(kept)
		return kept.Value.(entry[Key, Value])
	}
	for r.room -= own.size; r.room < 0 && r.byUse.Len() > 0; {
		oldest := r.byUse.Remove(r.byUse.Back()).(entry[Key, Value])
		delete(r.entries, oldest.key)
		r.room += oldest.size
	}
	r.entries[own.key] = r.byUse.PushFront(own)
	return own
}
