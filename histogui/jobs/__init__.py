"""Long or risky work, in worker processes: progress, cancelling and failure."""
