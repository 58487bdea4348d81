"""Models on disk: their cards, and finding them by name."""
