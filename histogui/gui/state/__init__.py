"""What the window knows, as plain objects that need no Qt. Only the UI thread changes them."""
