package harness

const (
	sessionVariable = "BATTLELAB_SESSION"
	socketVariable  = "BATTLELAB_SOCKET"
)

// Marker is put in a harness's environment, so that a battlelab command knows when an agent has run it.
type Marker struct {
	// Session is the agent's own. Socket reaches its workbench, and is "" where a command runs the session.
	Session, Socket string
}

// MarkerIn reads the marker of an environment. Its Session is "" outside any agent.
func MarkerIn(env []string) Marker {
	return Marker{Session: environ(env).get(sessionVariable), Socket: environ(env).get(socketVariable)}
}

func (m Marker) settings() []string {
	if m.Session == "" {
		return nil
	}
	return []string{sessionVariable + "=" + m.Session, socketVariable + "=" + m.Socket}
}
