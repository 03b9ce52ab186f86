// Package github is crdgate's client of the GitHub API, for one repository.
package github

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	gh "github.com/google/go-github/v57/github"

	"github.com/crdgate/crdgate/internal/version"
)

const defaultTimeout = time.Minute

// Config says where a repository is and how to reach it.
type Config struct {
	APIURL     string
	GraphQLURL string
	Token      string
	// Repository is "owner/name".
	Repository string
	// Timeout limits each attempt at a request. Zero means a minute.
	Timeout time.Duration
	// Sleep waits between attempts and between writes. Nil means real time.
	Sleep func(context.Context, time.Duration) error
}

// Client calls the API. Reads may be concurrent, writes may not.
type Client struct {
	config      Config
	owner, name string
	baseURL     *url.URL
	http        *http.Client
	hasWritten  bool
}

// NewClient returns a client that has not made a request yet.
func NewClient(config Config) (*Client, error) {
	owner, name, found := strings.Cut(config.Repository, "/")
	if !found {
		return nil, fmt.Errorf("the repository %q is not of the form owner/name", config.Repository)
	}
	baseURL, err := url.Parse(strings.TrimSuffix(config.APIURL, "/") + "/")
	if err != nil || baseURL.Host == "" {
		return nil, fmt.Errorf("the API address %q is not a URL", config.APIURL)
	}
	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	if config.Sleep == nil {
		config.Sleep = sleep
	}
	transport := authenticator{api: baseURL, token: config.Token}
	return &Client{config: config, owner: owner, name: name, baseURL: baseURL, http: &http.Client{Transport: transport}}, nil
}

// authenticator adds the token for the API's host alone. go-github's own
// would also send it to wherever a redirect leads.
type authenticator struct {
	api   *url.URL
	token string
}

func (a authenticator) RoundTrip(request *http.Request) (*http.Response, error) {
	if a.token != "" && request.URL.Scheme == a.api.Scheme && request.URL.Host == a.api.Host {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+a.token)
	}
	return http.DefaultTransport.RoundTrip(request)
}

// operation describes a request for the message that reports its failure.
type operation struct {
	// doing completes "cannot ...".
	doing      string
	permission string
	// timeout replaces the client's, for a download.
	timeout time.Duration
}

// The permissions, as a workflow spells them.
const (
	readContents      = "contents: read"
	readPullRequests  = "pull-requests: read"
	writePullRequests = "pull-requests: write"
)

// request is one call of go-github.
type request[T any] func(context.Context, *gh.Client) (T, *gh.Response, error)

// attempt makes a request once.
func attempt[T any](ctx context.Context, c *Client, op operation, send request[T]) (T, error) {
	// A go-github client that has met a rate limit refuses calls until the hour is up, so none is reused.
	api := gh.NewClient(c.http)
	api.BaseURL, api.UserAgent = c.baseURL, "crdgate/"+version.String()

	limited, cancel := context.WithTimeout(ctx, cmp.Or(op.timeout, c.config.Timeout))
	defer cancel()
	value, response, err := send(limited, api)
	if err != nil {
		return value, c.failure(op, response, err)
	}
	return value, nil
}

// call makes a request that is safe to repeat.
func call[T any](ctx context.Context, c *Client, op operation, send request[T]) (value T, err error) {
	err = c.Retry(ctx, func() error {
		value, err = attempt(ctx, c, op, send)
		return err
	})
	return value, err
}
