package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	gh "github.com/google/go-github/v57/github"
)

// errGarbled reports a success whose body is not what was asked for.
var errGarbled = errors.New("the answer is incomplete")

// requestError is a failed request. Its text holds neither the token nor an address.
type requestError struct {
	operation
	// status is zero if there was no answer, or only part of one.
	status int
	cause  string
	// limited marks a rate limit, and transient any failure that may pass.
	limited, transient bool
	// wait is how long GitHub asked to be left alone.
	wait time.Duration
}

func (e *requestError) Error() string {
	text := fmt.Sprintf("cannot %s: %s", e.doing, e.cause)
	switch {
	case e.limited:
		return fmt.Sprintf("%s (a rate limit: run the job again in %s)", text, e.wait.Round(time.Second))
	case e.status == http.StatusUnauthorized:
		return text + " (check the github-token input)"
	case e.denied() && e.permission != "":
		return fmt.Sprintf("%s (the job needs the permission %q)", text, e.permission)
	}
	return text
}

// denied includes 404, which is GitHub's answer for a private thing that the token may not see.
func (e *requestError) denied() bool {
	return !e.limited && (e.status == http.StatusForbidden || e.status == http.StatusNotFound)
}

// IsReadOnly reports whether a write failed because the token may not write.
func IsReadOnly(err error) bool {
	failure, ok := errors.AsType[*requestError](err)
	return ok && failure.denied() && failure.permission == writePullRequests
}

func hasStatus(err error, statuses ...int) bool {
	failure, ok := errors.AsType[*requestError](err)
	return ok && slices.Contains(statuses, failure.status)
}

func (c *Client) failure(op operation, response *gh.Response, err error) *requestError {
	failure := &requestError{operation: op, cause: describe(err), transient: true}
	if response != nil && response.StatusCode >= http.StatusMultipleChoices {
		failure.status = response.StatusCode
		failure.cause = fmt.Sprintf("GitHub answered %d %s", failure.status, cmp.Or(failure.cause, http.StatusText(failure.status)))
		failure.wait, failure.limited = requestedWait(response.Response, failure.cause)
		failure.transient = failure.limited || failure.status >= http.StatusInternalServerError
	}
	if c.config.Token != "" {
		failure.cause = strings.ReplaceAll(failure.cause, c.config.Token, "***")
	}
	return failure
}

// describe leaves out the request's address, since that of an archive holds a token of its own.
func describe(err error) string {
	if refusal, ok := errors.AsType[*gh.ErrorResponse](err); ok {
		parts := []string{refusal.Message}
		for _, detail := range refusal.Errors {
			parts = append(parts, cmp.Or(detail.Message, detail.Code))
		}
		return strings.Join(parts, ": ")
	}
	if limit, ok := errors.AsType[*gh.RateLimitError](err); ok {
		return limit.Message
	}
	if limit, ok := errors.AsType[*gh.AbuseRateLimitError](err); ok {
		return limit.Message
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return "the request timed out"
	}
	if network, ok := errors.AsType[*url.Error](err); ok {
		return network.Err.Error()
	}
	return err.Error()
}
