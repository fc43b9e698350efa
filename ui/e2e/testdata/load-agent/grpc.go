package main

import (
	"encoding/binary"
	"io"
	"net/http"
	"strconv"

	"github.com/a2aproject/a2a-go/v2/a2apb/v1"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// A message starts with a byte that says whether it is compressed, and four of length.
const grpcHeaderSize = 5

var grpcEncoding = newEncoding(grpcFrame)

// grpcFrame goes through the JSON, so that every binding carries the same contents.
func grpcFrame(e event) []byte {
	var response a2apb.StreamResponse
	if err := protojson.Unmarshal(e, &response); err != nil {
		panic(err)
	}

	message, err := proto.Marshal(&response)
	if err != nil {
		panic(err)
	}

	header := binary.BigEndian.AppendUint32([]byte{0}, uint32(len(message)))
	return append(header, message...)
}

// serveGRPC does without a gRPC server, which would spend as long on each message as a client does.
func serveGRPC(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/grpc")
	status := codes.OK
	if l, err := grpcLoad(r.Body); err != nil {
		status = codes.InvalidArgument
		w.Header().Set(http.TrailerPrefix+"Grpc-Message", errUsage.Error())
	} else {
		reply := stream{to: flushingWriter{response: w}, encoding: grpcEncoding}
		_ = reply.play(l)
	}

	w.Header().Set(http.TrailerPrefix+"Grpc-Status", strconv.Itoa(int(status)))
}

func grpcLoad(body io.Reader) (load, error) {
	frame, err := io.ReadAll(body)
	if err != nil || len(frame) < grpcHeaderSize {
		return load{}, errUsage
	}

	var request a2apb.SendMessageRequest
	if err = proto.Unmarshal(frame[grpcHeaderSize:], &request); err != nil {
		return load{}, errUsage
	}

	var texts []string
	for _, part := range request.GetMessage().GetParts() {
		texts = append(texts, part.GetText())
	}

	return parseLoad(texts)
}
