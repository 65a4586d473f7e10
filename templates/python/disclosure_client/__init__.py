"""Relays a call to a disclosure gate. Only the livekit module needs LiveKit."""
