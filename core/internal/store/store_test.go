package store

import "testing"

func TestRoundTrip(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir()+"/a ?b#c%20")
	s, err := Open(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if err := s.Append(t.Context(), Record{Task: "t", Kind: "k", Data: []byte(`{"a":1}`)}); err != nil {
		t.Fatal(err)
	}
	records, err := s.Records(t.Context(), "t", "k", "other")
	if err != nil || len(records) != 1 || string(records[0].Data) != `{"a":1}` {
		t.Fatalf("got %v, %v; want the record", records, err)
	}
	if tasks, err := s.Tasks(t.Context()); err != nil || len(tasks) != 1 || !tasks[0].Last.Equal(records[0].Time) {
		t.Fatalf("got %v, %v; want the task", tasks, err)
	}
}
