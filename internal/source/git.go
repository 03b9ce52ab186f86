package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// git runs git in dir and returns what it prints.
func git(ctx context.Context, dir, input string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir = dir
	command.Stdin = strings.NewReader(input)
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return "", fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(bytes.TrimPrefix(exit.Stderr, []byte("fatal: "))))
	}
	if err != nil {
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return string(output), nil
}

// line runs git for an answer of one line.
func (r *Repository) line(ctx context.Context, args ...string) (string, error) {
	output, err := git(ctx, r.Root, "", args...)
	return strings.TrimSuffix(output, "\n"), err
}

// records runs git for a list that -z separates, so that no file name is quoted.
func (r *Repository) records(ctx context.Context, args ...string) ([]string, error) {
	output, err := git(ctx, r.Root, "", args...)
	return strings.FieldsFunc(output, func(c rune) bool { return c == 0 }), err
}
