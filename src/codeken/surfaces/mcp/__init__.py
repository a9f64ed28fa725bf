"""The MCP server, over stdio. Only `server` imports the SDK, which takes a second to load."""
