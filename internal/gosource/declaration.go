package gosource

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/finding"
)

// declaration is a type, a field of a struct or a package, reduced to what has a say in a schema.
type declaration struct {
	folder string
	// name is Widget for a type, WidgetSpec.Size for a field, and empty for the package.
	name string
	at   finding.Location
	// signature is what the declaration's own line says of the path to a field: its JSON name and its type.
	signature string
	markers   []marker
	typ       *goType
	// imported is the import that typ refers to, if any.
	imported *importSpec

	jsonName string
	isInline bool
}

func (d *declaration) isField() bool {
	return d.jsonName != "" || d.isInline
}

// marker returns the first marker with the given name, or nil.
func (d *declaration) marker(name string) *marker {
	if i := slices.IndexFunc(d.markers, func(m marker) bool { return m.is(name) }); i >= 0 {
		return &d.markers[i]
	}
	return nil
}

// form is the sort of a type, as far as JSON tells them apart.
type form uint8

const (
	opaqueForm form = iota
	namedForm
	listForm
	mapForm
	structForm
)

// goType is a type expression with its pointers followed.
type goType struct {
	form form
	// qualifier and name are those of a named type. qualifier is empty within a package.
	qualifier, name string
	element         *goType
	fields          []*declaration
	// file is where a named type's qualifier is imported.
	file *goFile
}

// String spells the type without the fields of a struct.
func (t *goType) String() string {
	switch t.form {
	case namedForm:
		return strings.TrimPrefix(t.qualifier+"."+t.name, ".")
	case listForm:
		return "[]" + t.element.String()
	case mapForm:
		return "map[]" + t.element.String()
	case structForm:
		return "struct"
	}
	return "any"
}

// importSpec is one import of a file.
type importSpec struct {
	// alias is empty if the import has none.
	alias, path string
	at          finding.Location
}

// goFile is a parsed file.
type goFile struct {
	isBroken    bool
	content     string
	packageName string
	// clause is the line that names the package.
	clause  finding.Location
	imports []importSpec
	// declarations holds the types and all their fields.
	declarations []*declaration
	// packageMarkers are the file's markers that are about the whole package.
	packageMarkers []marker
	// constants holds a marker for each constant, under the name of its type.
	constants map[string][]marker
}

// importOf returns the import that a qualifier stands for, where that shows without reading the package.
func (f *goFile) importOf(qualifier string) *importSpec {
	for i, spec := range f.imports {
		if cmp.Or(spec.alias, path.Base(spec.path)) == qualifier {
			return &f.imports[i]
		}
	}
	return nil
}

// goPackage is the files of a folder.
type goPackage struct {
	isBroken bool
	name     string
	// declarations holds the types, their fields and the package itself, by name.
	declarations map[string]*declaration
	// group and version are those of the API that the package declares. group is empty if it declares none.
	group, version string
}

func newPackage(folder string, files []*goFile) *goPackage {
	self := &declaration{folder: folder}
	p := &goPackage{declarations: map[string]*declaration{"": self}}
	// A generator beside the types, which a build constraint leaves out, is no part of the package.
	files = slices.DeleteFunc(slices.Clone(files), func(f *goFile) bool { return f.packageName == "main" })
	for _, file := range files {
		p.isBroken, p.name = p.isBroken || file.isBroken, cmp.Or(p.name, file.packageName)
		self.markers = append(self.markers, file.packageMarkers...)
		for _, d := range file.declarations {
			p.declarations[d.name] = d
		}
	}
	for _, file := range files {
		for typeName, constants := range file.constants {
			p.addEnumValues(typeName, constants)
		}
	}
	p.version = p.name
	if m := self.marker("versionname"); m != nil {
		p.version = m.text()
	}
	if m := self.marker("groupname"); m != nil {
		p.group, self.at = m.text(), m.at
	}
	self.signature = p.group + "/" + p.version
	return p
}

// addEnumValues gives a type its constants as markers, if a bare +enum makes them its values.
func (p *goPackage) addEnumValues(typeName string, constants []marker) {
	d := p.declarations[typeName]
	if d == nil || d.marker("enum") == nil || d.marker("enum").value != "" {
		return
	}
	// The two sides share an unchanged file's declarations, but not the constants of other files.
	withValues := *d
	withValues.markers = slices.Concat(d.markers, constants)
	p.declarations[typeName] = &withValues
}
