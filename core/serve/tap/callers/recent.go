package callers

// generationSize is how many of the latest keys are always remembered. Up to twice as many may be.
const generationSize = 8192

// recent maps the latest hashes to values. Its zero value is empty.
type recent[V any] struct {
	newer map[uint64]V
	older map[uint64]V
}

func (r *recent[V]) get(key uint64) V {
	if value, isNew := r.newer[key]; isNew {
		return value
	}

	return r.older[key]
}

func (r *recent[V]) put(key uint64, value V) {
	if len(r.newer) >= generationSize {
		clear(r.older)
		r.newer, r.older = r.older, r.newer
	}
	if r.newer == nil {
		r.newer = map[uint64]V{}
	}

	r.newer[key] = value
}

func (r *recent[V]) remove(key uint64) {
	delete(r.newer, key)
	delete(r.older, key)
}
