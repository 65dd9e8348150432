package config

import (
	"time"
)

// Loop holds the settings of "verdict run".
type Loop struct {
	MaxCost   *float64      // US dollars
	QuotaWait time.Duration // the most that one agent call waits for its quota
}

// The roles of agents.
const (
	Implementer = "implementer"
	Reviewer    = "reviewer"
	Owner       = "owner"
)

// Agent is a command that takes a prompt on stdin and answers on stdout, or a
// remote agent that reports through the store.
type Agent struct {
	Role, Name string
	Command    []string
	Remote     bool
	Sync       []string // brings a remote agent's code into the workspace
	Prompt     string   // a template that replaces the role's own
}

func (l *Loop) settings() []setting {
	return []setting{
		{name: "max_cost", into: &l.MaxCost, check: between(0.0001, 1e9)},
		{name: "quota_wait", into: &l.QuotaWait, check: lasting(0, 24*time.Hour)},
	}
}

func (a *Agent) settings() []setting {
	return []setting{
		{name: "command", into: &a.Command, check: isCommand},
		{name: "remote", into: &a.Remote},
		{name: "sync", into: &a.Sync, check: isCommand},
		{name: "prompt", into: &a.Prompt},
	}
}

func (c *Config) checkAgents(p *problems) {
	owners := 0
	for _, a := range c.Agents {
		where := c.Where("agent", a.Role, a.Name)
		if a.Remote == (len(a.Command) > 0) {
			p.add(where, "agent %q needs either a command or remote = true", a.Name)
		}
		if len(a.Sync) > 0 && !a.Remote {
			p.add(where, "agent %q has a sync command, which only a remote agent uses", a.Name)
		}
		if a.Prompt != "" && a.Remote {
			p.add(where, "agent %q has a prompt, which a remote agent is not sent: it reads verdict context", a.Name)
		}
		if a.Role == Owner {
			if owners++; owners > 1 {
				p.add(where, "there can be only one owner: make %q a reviewer", a.Name)
			}
		}
	}
}
