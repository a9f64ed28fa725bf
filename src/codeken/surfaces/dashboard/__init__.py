"""The terminal dashboard. Only `command` may be imported from outside, since the rest loads Textual."""
