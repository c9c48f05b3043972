package keys

// The actions that more than one package offers or tells the user about.
var (
	NewSession  = Declare("workbench.new_session", "New session", "ctrl+n", "prefix n").Hint("new session").Slash("new")
	Templates   = Declare("session.templates", "Send a template", "ctrl+t", "prefix t").Hint("templates").Slash("template")
	NextTab     = Declare("workbench.next_tab", "Next tab", "prefix ]", "ctrl+pgdown")
	PreviousTab = Declare("workbench.previous_tab", "Previous tab", "prefix [", "ctrl+pgup")
	Palette     = Declare("workbench.palette", "Find a command or session", "ctrl+p", "prefix p").Hint("commands")
	Sessions    = Declare("workbench.sessions", "Sessions page", "prefix 1")
	Library     = Declare("workbench.library", "Library page", "prefix 2").Slash("library")
	Logbook     = Declare("workbench.logbook", "Logbook page", "prefix 3").Slash("logbook")
	Missions    = Declare("workbench.missions", "Missions page", "prefix 4").Slash("missions")
	Settings    = Declare("workbench.settings", "Settings page", "prefix 5").Slash("settings")
	Help        = Declare("workbench.help", "Help: all keys", "prefix ?", "f1").Slash("help")
	Quit        = Declare("workbench.quit", "Quit", "prefix q").Slash("quit")
)
