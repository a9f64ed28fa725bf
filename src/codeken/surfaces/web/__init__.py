"""`ken ui`: the operations over HTTP on loopback, and the pages that `web/` builds into `static/`."""
