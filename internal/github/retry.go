package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	maxAttempts  = 4
	firstBackoff = time.Second
	// unnamedLimitWait is what GitHub asks for when a rate limit names no time.
	unnamedLimitWait = time.Minute
	// maxWait is the longest that is worth holding a runner for.
	maxWait = 3 * time.Minute
)

// Retry runs work again while it fails on a request that may yet succeed, a bounded number of times.
//
// Reads are retried already. Writes are not, since a failed one may have taken
// effect: wrap them in Retry together with the listing that shows whether they
// are still needed.
func (c *Client) Retry(ctx context.Context, work func() error) error {
	for attempts := 1; ; attempts++ {
		err := work()
		failure, ok := errors.AsType[*requestError](err)
		if !ok || !failure.transient || ctx.Err() != nil {
			return err
		}
		if attempts == maxAttempts || failure.wait > maxWait {
			failure.transient = false // An enclosing Retry must not start over.
			return err
		}
		if err := c.config.Sleep(ctx, max(failure.wait, firstBackoff<<(attempts-1))); err != nil {
			return fmt.Errorf("%w; stopped waiting to try again: %w", failure, err)
		}
	}
}

// requestedWait returns how long a refusal asks us to wait, and whether it is a rate limit.
func requestedWait(response *http.Response, message string) (wait time.Duration, limited bool) {
	mayBeLimit := response.StatusCode == http.StatusForbidden || response.StatusCode == http.StatusTooManyRequests
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
		return time.Duration(seconds) * time.Second, mayBeLimit
	}
	if !mayBeLimit {
		return 0, false
	}
	reset, err := strconv.ParseInt(response.Header.Get("X-RateLimit-Reset"), 10, 64)
	if err == nil && response.Header.Get("X-RateLimit-Remaining") == "0" {
		// The reset is in whole seconds, so it may be up to one later.
		return max(time.Until(time.Unix(reset+1, 0)), 0), true
	}
	if response.StatusCode == http.StatusTooManyRequests || strings.Contains(message, "rate limit") {
		return unnamedLimitWait, true
	}
	return 0, false
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
