package memo_test

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/crdgate/crdgate/internal/memo"
)

func TestWorkIsRepeatedOnlyForWhatNoLongerFits(t *testing.T) {
	for _, c := range []struct{ name, asked, worked string }{
		{"all fit", "a b c a b c", "a b c"},
		{"the one that was unused for longest goes", "a b c a d a c b", "a b c d b"},
		{"a large one takes the room of several", "a b c dd c a", "a b c dd a"},
		{"one over the capacity stays until the next", "a dddd dddd a dddd", "a dddd a dddd"},
	} {
		t.Run(c.name, func(t *testing.T) {
			recent := memo.NewRecent[string, string](3)
			var worked []string
			for key := range strings.FieldsSeq(c.asked) {
				got := recent.Get(key, len(key), func() string {
					worked = append(worked, key)
					return key
				})
				if got != key {
					t.Errorf("got the value of %s for %s", got, key)
				}
			}
			if got := strings.Join(worked, " "); got != c.worked {
				t.Errorf("worked on %s, want %s", got, c.worked)
			}
		})
	}
}

func TestConcurrentCallersShareTheWork(t *testing.T) {
	for recent, want := range map[*memo.Recent[string, int32]]int32{memo.NewRecent[string, int32](1): 1, nil: 8} {
		var calls atomic.Int32
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() { recent.Get("key", 1, func() int32 { return calls.Add(1) }) })
		}
		if group.Wait(); calls.Load() != want {
			t.Errorf("the work was done %d times, want %d", calls.Load(), want)
		}
	}
}
