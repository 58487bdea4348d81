"""From a slide to results."""
