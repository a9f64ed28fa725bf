"""Print the OpenAPI description of the web UI's server. The front end's types are made from it."""

import json

from codeken.surfaces.web.openapi import description

print(json.dumps(description()))
