//go:build !linux || !cgo || ci || headless

package fynefix

func trimCHeap() {}
