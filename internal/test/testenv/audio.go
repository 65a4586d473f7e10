package testenv

import "testing"

// LiveKitServer returns the path of livekit-server.
func LiveKitServer(t testing.TB) string {
	t.Helper()
	return setting(t, "DISCLOSEGEN_LIVEKIT_SERVER", "livekit-server")
}

// SpeechModels returns the folder that internal/test/livekit/testdata/audio/models.py has filled.
func SpeechModels(t testing.TB) string {
	t.Helper()
	return setting(t, "DISCLOSEGEN_SPEECH_MODELS", "voices and a speech recogniser")
}
