package runlog

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/verdict/verdict/sdk"
)

// XMLReports adds up the XML reports in a log whose root has one of the names. It returns nil if there is none.
func XMLReports(text, format string, read func(*Run, *Element), roots ...string) (*sdk.Run, error) {
	documents, err := Documents(text, roots...)
	if err != nil && !errors.Is(err, ErrMalformed) {
		return nil, err
	}
	var all Run
	for _, root := range documents {
		var run Run
		read(&run, root)
		all.Add(run.Done())
	}
	if err != nil {
		all.Fault(sdk.CutOff, "the "+format+" report is "+err.Error())
	}
	return all.reported(len(documents) > 0 || err != nil), nil
}

// JSONReports adds up the JSON objects in a log that hold the quoted key, or returns nil if there is none.
// isReport tells the format's own from others, by their text, since one that was cut off will not decode.
func JSONReports[R any](text, format, key string, isReport func(object string) bool, read func(*R, *Run)) (*sdk.Run, error) {
	objects, err := Objects(text, key)
	objects = slices.DeleteFunc(objects, func(object string) bool { return !isReport(object) })
	var all Run
	for _, object := range objects {
		var report R
		var run Run
		if err := json.Unmarshal([]byte(object), &report); err != nil {
			run.Fault(sdk.CutOff, fmt.Sprintf("%s is cut off or malformed: %v", format, err))
		} else {
			read(&report, &run)
		}
		all.Add(run.Done())
	}
	return all.reported(len(objects) > 0), err
}

func (r *Run) reported(found bool) *sdk.Run {
	if r.Finished = found; !found {
		return nil
	}
	return r.Done()
}
