package sdk_test

import (
	"strings"
	"testing"

	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/pluginpb"
)

func TestBadDeclarationsAreRefusedByName(t *testing.T) {
	find := sdk.Regexp(`(?P<value>1)`)
	good := &sdk.Pattern{Name: "a", Kind: sdk.Decision, Find: find}
	for want, plugins := range map[string][]sdk.Plugin{
		"there is no plugin":                           {},
		"plugin 2 of 2 is nil":                         {good, (*sdk.Adapter)(nil)},
		`"My.Plugin" is badly declared: its Name`:      {&sdk.Pattern{Name: "My.Plugin", Kind: sdk.Decision, Find: find}},
		`"a" is badly declared: its Kind`:              {&sdk.Pattern{Name: "a", Kind: sdk.Tests, Find: find}},
		`"a" is badly declared: it has no Find`:        {&sdk.Pattern{Name: "a", Kind: sdk.Decision}},
		`"a" is badly declared: it has no Parse`:       {&sdk.Adapter{Name: "a"}},
		`"a" is badly declared: it has no Unwrap`:      {&sdk.Envelope{Name: "a"}},
		`"a" is badly declared: it must be a *Pattern`: {struct{ *sdk.Pattern }{good}},
		`"a" is badly declared: another decision`:      {good, good},
	} {
		if _, err := sdk.NewService(plugins...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEachPluginGetsItsOwnResult(t *testing.T) {
	service, err := sdk.NewService(
		&sdk.Pattern{Name: "good", Kind: sdk.Confidence, Find: sdk.Regexp(`(?P<label>odds) are (?P<value>\d%)?`)},
		&sdk.Pattern{Name: "groupless", Kind: sdk.Confidence, Find: sdk.Regexp(`odds`)})
	if err != nil {
		t.Fatal(err)
	}
	reply, err := service.Read(t.Context(), &pluginpb.ReadRequest{
		Plugins: []*pluginpb.Info{{Kind: "confidence", Name: "groupless"}, {Kind: "decision", Name: "good"}, {Kind: "confidence", Name: "good"}},
		Blocks:  []*pluginpb.Block{{Text: "odds are poor, or odds are 5%"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	r := reply.Results
	if !strings.Contains(r[0].Error, "has no (?P<value>...) group") || r[1].Error != "this process does not serve it" ||
		len(r[2].Matches) != 1 || r[2].Matches[0].Label != "odds" || r[2].Matches[0].Value != "5%" {
		t.Error(r)
	}
}

func TestListHoldsOnlyTheKindsThatTheHostKnows(t *testing.T) {
	service, err := sdk.NewService(&sdk.Pattern{Name: "old", Kind: sdk.Decision, Find: sdk.Regexp(`(?P<value>1)`)}, &sdk.Ecosystem{Name: "new"})
	if err != nil {
		t.Fatal(err)
	}
	for want, kinds := range map[string][]string{"old": {"decision"}, "new": {"ecosystem"}} {
		reply, err := service.List(t.Context(), &pluginpb.ListRequest{Kinds: kinds})
		if err != nil || len(reply.Plugins) != 1 || reply.Plugins[0].Name != want {
			t.Errorf("for the kinds %q got %v, %v; want only %q", kinds, reply, err, want)
		}
	}
}
