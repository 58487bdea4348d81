"""Human work. Each module is a set of functions on an open `Project`."""
