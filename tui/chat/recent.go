package chat

// recent is a cache that keeps what this frame and the one before it used, so it is about a screenful.
type recent[K comparable, V any] struct{ now, before map[K]V }

func (r *recent[K, V]) get(key K, build func() V) V {
	value, ok := r.now[key]
	if ok {
		return value
	}
	if value, ok = r.before[key]; !ok {
		value = build()
	}
	if r.now == nil {
		r.now = map[K]V{}
	}
	r.now[key] = value
	return value
}

func (r *recent[K, V]) nextFrame() {
	clear(r.before)
	r.now, r.before = r.before, r.now
}
