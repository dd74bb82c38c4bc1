"""Games for players in other processes: from a shell, over MCP, and to watch."""
