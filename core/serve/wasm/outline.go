package wasm

const (
	magic = "\x00asm"
	// header is the magic number, followed by the version of a core module.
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

// functionType is the byte that begins a function's type.
const functionType = 0x60

// The flags of a data or element segment.
const (
	segmentPassive     = 1 << 0
	segmentHasIndex    = 1 << 1
	segmentExpressions = 1 << 2
)

// outline is what we must know about a module before wazero sees it. wazero sets no limit on a table, and allocates
// whatever length a file claims, so a damaged file could crash the whole program.
type outline struct {
	// code is the module to compile. It has been made interruptible, and lacks the custom sections, which
	// nothing reads.
	code []byte
	// foreignImports names the imports that are not functions of the WASI module.
	foreignImports []string
	// memoryPages and tableEntries are the initial sizes of the largest memory and table.
	memoryPages  uint64
	tableEntries uint64
}

// readOutline reads the sections that follow the header. It returns false if they are truncated or malformed.
func readOutline(sections []byte) (outline, bool) {
	o := outline{code: []byte(header)}

	file := reader{rest: sections}
	for len(file.rest) > 0 {
		id := file.readByte()
		content := file.readSized()
		section := &reader{rest: content}

		switch id {
		case customSection:
			continue
		case startSection, dataCountSection:
			// These hold a single number, not a list.
		case codeSection:
			content = makeInterruptible(section)
		default:
			for range section.readCount() {
				o.readItem(id, section)
			}
		}

		if section.failed {
			return o, false
		}

		o.code = append(o.code, id)
		o.code = appendSized(o.code, content)
	}

	return o, !file.failed
}

// readItem reads one item of a section's list.
func (o *outline) readItem(sectionID byte, r *reader) {
	switch sectionID {
	case typeSection:
		if r.readByte() != functionType {
			r.fail()
		}
		r.readSized() // Parameters.
		r.readSized() // Results.
	case importSection:
		o.readImport(r)
	case tableSection:
		r.readByte() // Element type.
		o.tableEntries = max(o.tableEntries, r.readInitialSize())
	case memorySection:
		o.memoryPages = max(o.memoryPages, r.readInitialSize())
	case exportSection:
		r.readSized() // Name.
		r.readByte()  // Kind.
		r.readUint()  // Index.
	case elementSection:
		skipElementSegment(r)
	case dataSection:
		readSegmentHeader(r)
		r.readSized()
	}
}

func (o *outline) readImport(r *reader) {
	module := string(r.readSized())
	name := string(r.readSized())
	kind := r.readByte()

	switch kind {
	case functionKind:
		r.readUint() // Type index.
	case tableKind:
		r.readByte() // Element type.
		r.readInitialSize()
	case memoryKind:
		r.readInitialSize()
	default:
		// A global's type and mutability, or a tag's attribute and type.
		r.readByte()
		r.readUint()
	}

	isWASIFunction := module == wasiName && kind == functionKind
	if !r.failed && !isWASIFunction {
		o.foreignImports = append(o.foreignImports, module+"."+name)
	}
}

// readSegmentHeader returns a segment's flags. For an active segment it also skips the index of the table or
// memory, and the offset into it.
func readSegmentHeader(r *reader) (flags uint64) {
	flags = r.readUint()
	if flags&segmentPassive != 0 {
		return flags
	}

	if flags&segmentHasIndex != 0 {
		r.readUint()
	}
	r.skipConstant()
	return flags
}

func skipElementSegment(r *reader) {
	flags := readSegmentHeader(r)
	if flags&(segmentPassive|segmentHasIndex) != 0 {
		r.readByte() // Element type.
	}

	for range r.readCount() {
		if flags&segmentExpressions != 0 {
			r.skipConstant()
		} else {
			r.readUint() // Function index.
		}
	}
}
