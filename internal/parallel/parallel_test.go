package parallel

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

type sizedJob int64

func (j sizedJob) Size() int64 { return int64(j) }

func TestLargeJobsDoNotRunTogether(t *testing.T) {
	var running atomic.Int32
	err := Each(t.Context(), slices.Repeat([]sizedJob{bytesAtOnce * 2 / 3, bytesAtOnce * 2}, 20), func(context.Context, sizedJob) error {
		defer running.Add(-1)
		running.Add(1)
		for range 1000 {
			if runtime.Gosched(); running.Load() > 1 {
				return errors.New("two ran at once")
			}
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func faultyJob() error { panic("the cause") }

func TestAPanicKeepsItsStackAcrossGoroutines(t *testing.T) {
	err := Try(func() error { panic(Both(func() error { return nil }, faultyJob)) })
	panicked, ok := errors.AsType[*Panic](err)
	if !ok || panicked.Cause != "the cause" || !strings.Contains(panicked.Stack, "faultyJob") {
		t.Errorf("got %#v", err)
	}
}
