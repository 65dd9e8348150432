package read

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"

	"github.com/verdict/verdict/core/result"
)

// Stream answers each {"id","text"} line of in with a line of out, in order.
// A line that cannot be read gets an error for an answer; blank lines get none.
func (r *Reader) Stream(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// Twice the cores keeps them busy while some lines wait for a plugin. The
	// capacity is also what bounds memory.
	answers := make(chan chan []byte, 2*runtime.GOMAXPROCS(0))
	// A goroutine for each line would spend its time growing its stack.
	jobs := make(chan func(), cap(answers)+1)
	for range cap(jobs) {
		go func() {
			for job := range jobs {
				job()
			}
		}()
	}
	var readErr error
	go func() {
		defer close(answers)
		defer close(jobs)
		lines := bufio.NewReaderSize(in, 64<<10)
		for number := 1; readErr == nil; number++ {
			var line []byte
			var whole bool
			if line, whole, readErr = nextLine(lines, r.Config.InputLimit()); whole && len(bytes.TrimSpace(line)) == 0 {
				continue
			}
			answer := make(chan []byte, 1)
			select {
			case answers <- answer:
				jobs <- func() { answer <- r.answer(ctx, number, line, whole, options) }
			case <-ctx.Done():
				return
			}
		}
	}()
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case answer, more := <-answers:
			if !more {
				if errors.Is(readErr, io.EOF) {
					return nil
				}
				return errors.Join(readErr, context.Cause(ctx))
			}
			if line := <-answer; ctx.Err() == nil {
				if _, err := out.Write(line); err != nil {
					return err
				}
			}
		}
	}
}

// nextLine reads a line. Of one that is over the limit it keeps only the start.
func nextLine(lines *bufio.Reader, limit int64) (line []byte, whole bool, err error) {
	for whole = true; ; {
		var part []byte
		part, err = lines.ReadSlice('\n')
		if whole = whole && int64(len(line)+len(part)) <= limit; whole {
			line = append(line, part...)
		} else if len(line) > maxNotice {
			line = bytes.Clone(line[:maxNotice])
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, whole, err
		}
	}
}

// answer returns the line that answers one request.
func (r *Reader) answer(ctx context.Context, number int, line []byte, whole bool, options Options) []byte {
	var reply struct {
		ID    json.RawMessage `json:"id"`
		Error string          `json:"error,omitempty"`
		*result.Reading
	}
	var err error
	line = bytes.TrimPrefix(line, []byte("\ufeff"))
	if whole {
		reply.ID, reply.Reading, err = r.readRequest(ctx, line, options)
	} else {
		reply.ID, err = leadingID(line), r.tooBig()
	}
	if err != nil {
		reply.Error = fmt.Sprintf("line %d: %v", number, err)
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(reply); err != nil {
		reply.Reading, reply.Error = nil, fmt.Sprintf("line %d: %v", number, err)
		_ = encoder.Encode(reply) // only a reading can fail to encode
	}
	return out.Bytes()
}

func (r *Reader) readRequest(ctx context.Context, line []byte, options Options) (id json.RawMessage, reading *result.Reading, err error) {
	// No caller can recover a panic on this goroutine, and Go's exit code for one means ABORT.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v; please report it with the input", cause)
		}
	}()
	var request struct {
		ID   json.RawMessage
		Text *string
	}
	if err := json.Unmarshal(line, &request); err != nil || request.Text == nil {
		if request.ID == nil {
			request.ID = leadingID(line)
		}
		return request.ID, nil, errors.New(`not a request: write {"id": ..., "text": "..."} on one line`)
	}
	id = request.ID
	reading, err = r.Read(ctx, []byte(*request.Text), options)
	return id, reading, err
}

// leadingID returns the id of a broken line, if it comes first.
func leadingID(line []byte) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(line))
	var id json.RawMessage
	if open, _ := decoder.Token(); open == json.Delim('{') {
		if key, _ := decoder.Token(); key == "id" && decoder.Decode(&id) == nil {
			return id
		}
	}
	return nil
}
