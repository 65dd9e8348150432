package sdk

import (
	"errors"
	"unicode/utf8"
	"unsafe"

	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/verdict/verdict/sdk/pluginpb"
)

// textField is the number of ReadRequest.text.
const textField = 2

// borrowingCodec reads a ReadRequest as protobuf does, but leaves its text in the
// received bytes. A copy of a large log would add its size to the plugin's memory.
type borrowingCodec struct{ encoding.CodecV2 }

func (c borrowingCodec) Unmarshal(data mem.BufferSlice, message any) error {
	request, ok := message.(*pluginpb.ReadRequest)
	if !ok {
		return c.CodecV2.Unmarshal(data, message)
	}
	// These bytes are a copy that nothing else holds or changes.
	wire := data.Materialize()
	for at := 0; at < len(wire); {
		field, kind, size := protowire.ConsumeField(wire[at:])
		if size < 0 {
			break
		}
		// verdict writes the text last.
		if field == textField && kind == protowire.BytesType && at+size == len(wire) {
			_, _, tagSize := protowire.ConsumeTag(wire[at:])
			text, _ := protowire.ConsumeBytes(wire[at+tagSize:])
			if !utf8.Valid(text) {
				return errors.New("the request's text is not UTF-8")
			}
			err := proto.Unmarshal(wire[:at], request)
			request.Text = unsafe.String(unsafe.SliceData(text), len(text))
			return err
		}
		at += size
	}
	return proto.Unmarshal(wire, request)
}
