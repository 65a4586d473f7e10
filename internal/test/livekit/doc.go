// Package livekit plays phone calls through LiveKit's own AgentSession, with the generated
// Python, the real gate and a scripted model. It holds only tests.
package livekit
