package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"battlelab/acp/assist"
	"battlelab/acp/crew"
	"battlelab/acp/crew/mission"
	"battlelab/tui/widget/text"
)

func missionCommand() *cobra.Command {
	return group("mission", "List and show missions",
		withJSON(&cobra.Command{Use: "list", Short: "List the missions by state", Args: cobra.NoArgs, RunE: onSessions(listMissions)}),
		withJSON(&cobra.Command{
			Use: "show MISSION", Short: "Show a mission's objectives, sessions and timeline", Args: cobra.ExactArgs(1), RunE: onSessions(showMission),
			Long: "Show a mission's objectives, sessions and timeline. MISSION is its id, or a unique prefix of that.",
		}),
	)
}

func (c *sessionConsole) missions() *mission.Missions {
	return crew.New(assist.New(c.sessions)).Missions
}

type missionRowJSON struct {
	ID       string        `json:"id"`
	Name     string        `json:"name"`
	Dir      string        `json:"dir"`
	State    mission.State `json:"state"`
	Reason   string        `json:"reason"`
	Paused   bool          `json:"paused"`
	NeedsYou bool          `json:"needs_you"`
	Held     int           `json:"objectives_held"`
	Total    int           `json:"objectives_total"`
}

type missionJSON struct {
	missionRowJSON
	Brief      string            `json:"brief"`
	Loadout    string            `json:"loadout"`
	Message    string            `json:"message"`
	Objectives []objectiveJSON   `json:"objectives"`
	Sessions   []mission.Session `json:"sessions"`
	Timeline   []mission.Event   `json:"timeline"`
}

type objectiveJSON struct {
	Text    string `json:"text"`
	Command string `json:"command"`
	Status  string `json:"status"`
	Reason  string `json:"reason"`
	Quote   string `json:"quote"`
	Source  string `json:"source"`
}

func missionRow(m mission.Mission) missionRowJSON {
	return missionRowJSON{m.ID, m.Name(), m.Dir, m.State, m.Reason, m.Paused, m.NeedsYou, m.Held(), len(m.Objectives)}
}

func listMissions(c *sessionConsole, _ []string) error {
	all, err := c.missions().List()
	if err != nil {
		return err
	}
	listed, rows := []missionRowJSON{}, [][]string{{"ID", "STATE", "MET", "PROJECT", "NAME"}}
	for _, m := range all {
		listed = append(listed, missionRow(m))
		rows = append(rows, []string{m.ID, m.Status(), fmt.Sprintf("%d/%d", m.Held(), len(m.Objectives)), c.paths.Abbreviate(m.Dir), m.Name()})
	}
	switch {
	case c.asJSON:
		return maskedJSON(c.console, listed)
	case len(all) == 0:
		c.warn("there is no mission yet; start one on the workbench's Missions page")
		return nil
	}
	return c.printTable(rows)
}

func showMission(c *sessionConsole, args []string) error {
	m, err := c.missions().Find(args[0])
	if err != nil {
		return err
	}
	if !c.asJSON {
		return c.printf("%s", missionText(m, c.paths.Abbreviate(m.Dir)))
	}
	shown := missionJSON{missionRow(m), m.Brief, m.Loadout, m.Message, []objectiveJSON{}, append([]mission.Session{}, m.Sessions...), m.Timeline}
	for _, o := range m.Objectives {
		shown.Objectives = append(shown.Objectives, objectiveJSON{o.Text, o.Command, o.Status(), o.Finding.Reason, o.Finding.Quote, o.Finding.Source})
	}
	return maskedJSON(c.console, shown)
}

func missionText(m mission.Mission, dir string) string {
	var out strings.Builder
	say := func(lead, body string) {
		if body != "" {
			out.WriteString(lead + strings.ReplaceAll(body, "\n", "\n"+text.Spaces(len(lead))) + "\n")
		}
	}
	say("id       ", m.ID)
	say("state    ", m.Status())
	say("reason   ", m.Reason)
	say("project  ", dir)
	say("loadout  ", m.Loadout)
	say("brief    ", m.Brief)
	say("message  ", m.Message)
	for _, s := range m.Sessions {
		say("session  ", s.ID+"  "+localMinute(s.At)+"  "+s.Loadout)
	}
	for i, o := range m.Objectives {
		out.WriteString("\n")
		say(fmt.Sprint(i+1, ". "), "["+o.Status()+"] "+o.Text)
		say("   $ ", o.Command)
		say("   ", o.Finding.Reason)
		say("   > ", o.Finding.Quote)
		say("   from ", o.Finding.Source)
	}
	out.WriteString("\n")
	for _, event := range m.Timeline {
		say(localMinute(event.At)+"  ", event.Text)
	}
	return out.String()
}
