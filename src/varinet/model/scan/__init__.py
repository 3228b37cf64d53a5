"""What changes with a modulator, tested without fitting any sample's network. docs/scan.md has the method."""
