package review

import (
	"context"
	"slices"

	"github.com/crdgate/crdgate/internal/github"
)

// ownComment is a comment that an earlier run posted.
type ownComment struct {
	github.Comment
	marker
	// text is the body without the marker.
	text    string
	replied bool
}

func (c *ownComment) isOutdated() bool {
	return c.Anchor.Last == 0
}

// posted is what earlier runs left on a pull request.
type posted struct {
	// summaries has more than one member if two runs raced.
	summaries []*ownComment
	onLines   []*ownComment
	// byOtherSteps counts the review comments of other steps that run crdgate.
	byOtherSteps int
}

func listPosted(ctx context.Context, client *github.Client, number int, scope string) (posted, error) {
	conversation, err := client.Conversation(ctx, number)
	if err != nil {
		return posted{}, err
	}
	onLines, err := client.ReviewComments(ctx, number)
	if err != nil {
		return posted{}, err
	}
	marked := markedComments(slices.Concat(conversation, onLines))
	if len(marked) == 0 {
		return posted{}, nil
	}
	// Anyone can paste a marker, so the author counts too.
	login, err := client.Login(ctx)
	if err != nil {
		return posted{}, err
	}
	var found posted
	for _, comment := range marked {
		switch {
		case comment.Author != login:
		case comment.scope == scope && comment.Anchor == nil:
			found.summaries = append(found.summaries, comment)
		case comment.scope == scope:
			found.onLines = append(found.onLines, comment)
		case comment.Anchor != nil:
			found.byOtherSteps++
		}
	}
	return found, nil
}

func markedComments(comments []github.Comment) []*ownComment {
	replied := map[int64]bool{}
	for _, comment := range comments {
		replied[comment.InReplyTo] = true
	}
	var marked []*ownComment
	for _, comment := range comments {
		if text, m, found := parseMarker(comment.Body); found && comment.InReplyTo == 0 {
			marked = append(marked, &ownComment{Comment: comment, marker: m, text: text, replied: comment.Anchor != nil && replied[comment.ID]})
		}
	}
	return marked
}
