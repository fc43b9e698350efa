package storage

// initialMmapSize is small, because on Windows the file grows to the size of its map.
func initialMmapSize() int { return 0 }
