package github

import (
	"context"
	"iter"

	gh "github.com/google/go-github/v57/github"
)

const largestPage = 100

// pageRequest is a call of go-github that returns one page of a list.
type pageRequest[T any] func(context.Context, *gh.Client, gh.ListOptions) ([]T, *gh.Response, error)

// items yields a list's items, asking for each page only when it is reached. An error ends it.
func items[T any](ctx context.Context, c *Client, op operation, send pageRequest[T]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for next := 1; next != 0; {
			options := gh.ListOptions{Page: next, PerPage: largestPage}
			page, err := call(ctx, c, op, func(ctx context.Context, api *gh.Client) ([]T, *gh.Response, error) {
				page, response, err := send(ctx, api, options)
				// An empty list is "[]". go-github takes no body at all for one too, and every comment would be posted again.
				if err == nil && page == nil {
					err = errGarbled
				}
				if err == nil {
					next = response.NextPage
				}
				return page, response, err
			})
			if err != nil {
				var none T
				yield(none, err)
				return
			}
			for _, item := range page {
				if !yield(item, nil) {
					return
				}
			}
		}
	}
}

// collect converts all of a list's items.
func collect[T, U any](list iter.Seq2[T, error], convert func(T) U) ([]U, error) {
	var all []U
	for item, err := range list {
		if err != nil {
			return nil, err
		}
		all = append(all, convert(item))
	}
	return all, nil
}
