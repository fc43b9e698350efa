package storage

// On Windows the file grows to the size of its map, so the map starts small.
const initialMmapSize = 0
