"""Asking R: the requests, the processes that answer them, and the session that users hold."""
