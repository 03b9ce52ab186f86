package gosource

import (
	"context"
	"go/doc"
	"path"
	"strings"
)

// foreignType is a type of another module, whose source is not in the repository.
type foreignType struct {
	importPath, name string
	// usedBy is the declaration that refers to it.
	usedBy *step
}

// isTypeMeta recognises the struct that every kind embeds, which has only apiVersion and kind.
func (f foreignType) isTypeMeta() bool {
	return f.name == "TypeMeta"
}

// lookUp returns the declaration of a named type that the step refers to, or else the foreign type. A predeclared type has neither.
func (t *tree) lookUp(ctx context.Context, from *step, named *goType) (*declaration, *foreignType, error) {
	if named.qualifier == "" {
		d, err := t.declarationIn(ctx, from.folder, named.name)
		if d != nil || err != nil || doc.IsPredeclared(named.name) {
			return d, nil, err
		}
	}
	for _, spec := range named.file.importsFor(named.qualifier) {
		folder, err := t.packageFolder(ctx, from.folder, spec.path)
		if err != nil {
			return nil, nil, err
		}
		if folder == "" {
			if named.qualifier != "" && (spec.alias != "" || strings.Contains(spec.path, named.qualifier)) {
				return nil, &foreignType{spec.path, named.name, from}, nil
			}
			continue
		}
		p, err := t.loadPackage(ctx, folder)
		if err != nil {
			return nil, nil, err
		}
		if d := p.declarations[named.name]; d != nil && (spec.alias != "" || p.name == named.qualifier) {
			return d, nil, nil
		}
	}
	return nil, nil, errUnknown
}

func (t *tree) declarationIn(ctx context.Context, folder, name string) (*declaration, error) {
	p, err := t.loadPackage(ctx, folder)
	if err != nil {
		return nil, err
	}
	return p.declarations[name], nil
}

// importsFor returns the imports that may provide a qualifier. A package need not be called as its folder is.
func (f *goFile) importsFor(qualifier string) (specs []importSpec) {
	if spec := f.importOf(qualifier); spec != nil {
		return []importSpec{*spec}
	}
	for _, spec := range f.imports {
		isStandard := !strings.Contains(spec.path, ".") && path.Dir(spec.path) == "."
		if qualifier == "" && spec.alias == "." || qualifier != "" && spec.alias == "" && !isStandard {
			specs = append(specs, spec)
		}
	}
	return specs
}
