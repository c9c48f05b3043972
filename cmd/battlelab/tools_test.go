package main

import (
	"os/exec"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"battlelab/acp/acptest/mock"
)

// args are those of every tool.
type args struct {
	Loadout string `json:"loadout,omitempty"`
	Task    string `json:"task,omitempty"`
	Dir     string `json:"dir,omitempty"`
	Child   string `json:"child,omitempty"`
}

type offeredServer struct {
	Command string
	Args    []string
	Env     []struct{ Name, Value string }
}

// openOffered is [mock.Agent.Open], and gives the MCP servers that came with the session.
func openOffered(t *testing.T, agent *mock.Agent) []offeredServer {
	agent.Hello(mock.Capable)
	call := agent.Expect("session/new")
	agent.Reply(call, `{"sessionId":`+mock.Quote(agent.Session)+"}")
	return decode[[]offeredServer](t, call.Param("mcpServers"))
}

// connect starts the server as a harness does. Its calls give their results' text later.
func (s offeredServer) connect(t *testing.T) func(tool string, with args) <-chan string {
	cmd := exec.Command(s.Command, s.Args...)
	for _, variable := range s.Env {
		cmd.Env = append(cmd.Env, variable.Name+"="+variable.Value)
	}
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	must(t, err)
	t.Cleanup(func() { client.Close() })
	return func(tool string, with args) <-chan string {
		text := make(chan string, 1)
		go func() {
			switch result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: with}); {
			case err != nil:
				text <- err.Error()
			case result.IsError:
				text <- "error: " + result.Content[0].(*mcp.TextContent).Text
			default:
				text <- result.Content[0].(*mcp.TextContent).Text
			}
		}()
		return text
	}
}

func TestAnAgentDelegatesThroughItsTools(t *testing.T) {
	u := newUser(t).withScripted()
	program := u.addMock()
	u.folder("project/lib")
	u.configure("[loadout.lead]", `harness = "mock"`, "delegation = true", "[loadout.wild]", `harness = "mock"`, `mode = "yolo"`)
	w := u.openSized(80, 24, "--loadout", "lead")
	agent := program.Accept()
	call := openOffered(t, agent)[0].connect(t)
	w.send("Get to work")
	agent.Prompt()

	wantIn(t, "the loadouts", <-call("list_loadouts", args{}), "wild: mock, mode yolo", "scripted")
	wantIn(t, "no task", <-call("delegate", args{Loadout: "wild"}), "task")
	wantIn(t, "a wrong loadout", <-call("delegate", args{Loadout: "tame", Task: "x"}), "error: ", `"tame"`)

	refused := call("spawn", args{Loadout: "wild", Dir: "lib", Task: "Rewrite it all"})
	w.review("spawn a session?", "Loadout", "wild", "yolo", "acts without asking", "~/project/lib", "Rewrite it all")
	w.Press("enter")
	wantIn(t, "what the agent is told", <-refused, "error: ", "refused")
	want(t, "a child was launched", program.Launched(), false)

	allowed := call("delegate", args{Loadout: "scripted", Task: "Echo these words"})
	w.review("delegate this task?", "one that asks")
	w.Press("down", "enter")
	wantIn(t, "the answer", <-allowed, "has finished", "Echo these words")
	wantIn(t, "the children", <-call("list_children", args{}), "(delegate, completed): Echo these words")
}

func TestToolsAreOfferedOnlyWhereTheyCanWork(t *testing.T) {
	u := newUser(t)
	program := u.addMock()
	u.configure("[loadout.plain]", `harness = "mock"`, "[loadout.lead]", `harness = "mock"`, "delegation = true",
		"[harness.own]", `terminal = ["/bin/cat"]`, "[loadout.own]", `harness = "own"`, "delegation = true")
	u.open("--loadout", "plain")
	want(t, "the servers by default", len(openOffered(t, program.Accept())), 0)

	run := u.startJob("run", "--json", "--loadout", "lead", "hello")
	agent := program.Accept()
	want(t, "the servers with no workbench", len(openOffered(t, agent)), 0)
	agent.Prompt()
	agent.EndTurn("end_turn")
	id := decode[ran](t, run.finish(0).stdout).Session
	wantIn(t, "the session", u.call(0, "session", "show", id).stdout, "not offered", "nobody could approve")

	u.open("--loadout", "own").WaitFor("not offered")
	wantIn(t, "the command by hand", u.call(2, "tools").stderr, "delegation = true")
}

func TestAKitsServerCannotTakeTheToolsName(t *testing.T) {
	u := newUser(t).withScripted()
	u.writeKit("twin", "Be brief.", "[mcp.battlelab]", `command = ["twin"]`)
	u.configure("[loadout.lead]", `harness = "scripted"`, `kits = ["twin"]`, "delegation = true")
	u.open("--loadout", "lead").WaitFor("a kit has an MCP server named battlelab")
}
