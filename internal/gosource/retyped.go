package gosource

import (
	"context"
	"slices"

	"github.com/crdgate/crdgate/internal/finding"
)

// byType finds the edit that gave the place another type, with other keywords of its own.
func (c *comparison) byType(ctx context.Context) (*finding.Source, error) {
	if c.isAboutPresence() && !c.old.isInsideForeign && !c.new.isInsideForeign {
		return nil, nil
	}
	before, err := c.old.parts(ctx)
	if err != nil {
		return nil, err
	}
	after, err := c.new.parts(ctx)
	if err != nil {
		return nil, err
	}
	// Of a field that one side declares and the other leaves to a foreign struct, only that struct is of interest.
	if c.old.isInsideForeign && !c.new.isInsideForeign {
		if gone := missingFrom(after, before); gone != nil {
			return c.lastEditedStep(ctx, gone.step, true)
		}
	}
	if come := missingFrom(before, after); come != nil {
		return c.firstEditedStep(ctx, come.step)
	}
	if gone := missingFrom(after, before); gone != nil && c.new.field != nil {
		return c.lastEditedStep(ctx, gone.step, true)
	}
	return nil, nil
}

// part is a type that a place is made of, once the repository's own names are followed.
type part struct {
	spelling string
	step     *step
}

func (s side) parts(ctx context.Context) (parts []part, _ error) {
	if s.typ != nil {
		// The items of a list are a place of their own.
		outermost := goType{form: s.typ.form, name: s.typ.name, element: &goType{}}
		parts = append(parts, part{outermost.String(), s.last})
	}
	for _, foreign := range s.foreign {
		modules, err := s.enclosingModules(ctx, foreign.usedBy.folder)
		if err != nil {
			return nil, err
		}
		importPath := foreign.importPath
		if len(modules) > 0 {
			if provider := modules[0].dependencyFor(importPath); provider != nil {
				importPath = provider.withoutMajorVersion(importPath)
			}
		}
		parts = append(parts, part{importPath + "." + foreign.name, foreign.usedBy})
	}
	return parts, nil
}

// missingFrom returns the first of parts that others lack, or nil.
func missingFrom(others, parts []part) *part {
	for i, p := range parts {
		if !slices.ContainsFunc(others, func(other part) bool { return other.spelling == p.spelling }) {
			return &parts[i]
		}
	}
	return nil
}

// firstEditedStep prefers the field that was given a new type to the declaration of that type.
func (c *comparison) firstEditedStep(ctx context.Context, last *step) (*finding.Source, error) {
	var first *finding.Source
	s := last
	for reachedField := false; s.via != nil && !reachedField; s = s.via {
		edit, err := c.editOf(ctx, s, false)
		if err != nil {
			return nil, err
		}
		if edit != nil {
			first = edit
		}
		reachedField = s.isField()
	}
	if first != nil {
		return first, nil
	}
	return c.lastEditedStep(ctx, s, false)
}
