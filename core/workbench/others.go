package workbench

import "a2adesk/core/base/event"

// BucketChanged is published when another process has written to a bucket, in a workbench that follows the others.
type BucketChanged struct {
	event.Base
	// Name is the one that Store.Bucket takes.
	Name string
}
