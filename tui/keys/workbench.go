package keys

// The root model's actions that panes tell the user about.
var (
	NewSession = Declare("workbench.new_session", "New session", "ctrl+n", "prefix n").Hint("new session").Slash("new")
	Palette    = Declare("workbench.palette", "Find a command or session", "ctrl+p", "prefix p").Hint("commands")
	Help       = Declare("workbench.help", "Help: all keys", "prefix ?", "f1").Slash("help")
	Quit       = Declare("workbench.quit", "Quit", "prefix q").Slash("quit")
)
