package wasm

// header is the magic number, and the version that a core module has.
const (
	magic  = "\x00asm"
	header = magic + "\x01\x00\x00\x00"
)

// The ids of sections.
const (
	customSection byte = iota
	typeSection
	importSection
	functionSection
	tableSection
	memorySection
	globalSection
	exportSection
	startSection
	elementSection
	codeSection
	dataSection
	dataCountSection
)

// The kinds of import.
const (
	functionKind byte = iota
	tableKind
	memoryKind
)

const functionType = 0x60

// outline is what must be known of a module before wazero sees it. wazero sets no bound on a table, and
// allocates whatever length a file claims, so that a damaged one could end the whole program.
type outline struct {
	// code is the module to compile: interruptible, and without the custom sections, which nothing reads.
	code []byte
	// foreign names the imports that are not functions of WASI's module.
	foreign        []string
	pages, entries uint64
}

// readOutline reads what follows the header. It returns false if that is cut short or malformed.
func readOutline(sections []byte) (outline, bool) {
	o := outline{code: []byte(header)}
	file := reader{rest: sections}
	for len(file.rest) > 0 {
		id := file.octet()
		content := file.sized()
		section := &reader{rest: content}
		switch id {
		case customSection:
			continue
		case startSection, dataCountSection: // These are no lists.
		case codeSection:
			content = interruptible(section)
		default:
			for range section.count() {
				o.readItem(id, section)
			}
		}

		if section.broken {
			return o, false
		}

		o.code = appendSized(append(o.code, id), content)
	}

	return o, !file.broken
}

func (o *outline) readItem(section byte, r *reader) {
	switch section {
	case typeSection:
		if r.octet() != functionType {
			r.fail()
		}
		r.sized()
		r.sized()
	case importSection:
		o.readImport(r)
	case tableSection:
		r.octet()
		o.entries = max(o.entries, r.least())
	case memorySection:
		o.pages = max(o.pages, r.least())
	case exportSection:
		r.sized()
		r.octet()
		r.number()
	case elementSection:
		skipElements(r)
	case dataSection:
		skipPlace(r)
		r.sized()
	}
}

func (o *outline) readImport(r *reader) {
	module := string(r.sized())
	name := string(r.sized())
	kind := r.octet()
	switch kind {
	case functionKind:
		r.number()
	case tableKind:
		r.octet()
		r.least()
	case memoryKind:
		r.least()
	default: // A global's type and whether it may change, or a tag's attribute and type.
		r.octet()
		r.number()
	}

	if !r.broken && (module != wasiName || kind != functionKind) {
		o.foreign = append(o.foreign, module+"."+name)
	}
}

// skipPlace passes the start of a segment, which says where in which table or memory it goes.
func skipPlace(r *reader) (flags uint64) {
	flags = r.number()
	if namesOne := flags&3 == 2; namesOne {
		r.number()
	}
	if isActive := flags&1 == 0; isActive {
		r.skipConstant()
	}
	return flags
}

func skipElements(r *reader) {
	flags := skipPlace(r)
	if hasType := flags&3 != 0; hasType {
		r.octet()
	}

	for range r.count() {
		if areConstants := flags&4 != 0; areConstants {
			r.skipConstant()
		} else {
			r.number()
		}
	}
}
