package fynefix

// OutlineFillOpacity is the opacity at which to fill a rectangle that should only have an outline.
//
// Fyne blends a rectangle's stroke with its fill, so a transparent black fill darkens the stroke.
// We fill with the stroke's own colour, too faintly to see.
const OutlineFillOpacity = 0.005
