// Package frame is the binary protocol of the split service and of the backend: a length of four bytes, then as many
// bytes of payload.
package frame

import (
	"encoding/binary"
	"io"
)

// Write sends one frame in a single write.
func Write(w io.Writer, payload []byte) error {
	_, err := w.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(payload))), payload...))
	return err
}

// Read returns the payload of the next frame.
func Read(r io.Reader) ([]byte, error) {
	var length [4]byte
	if _, err := io.ReadFull(r, length[:]); err != nil {
		return nil, err
	}
	payload := make([]byte, binary.BigEndian.Uint32(length[:]))
	_, err := io.ReadFull(r, payload)
	return payload, err
}

// Call sends a frame and returns the answer.
func Call(w io.Writer, r io.Reader, payload []byte) ([]byte, error) {
	if err := Write(w, payload); err != nil {
		return nil, err
	}
	return Read(r)
}
