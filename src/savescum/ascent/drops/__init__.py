"""Death drops as a source of supplies. The tactics know nothing of this package."""
