"""Bodies as arrays, and the geometry and mechanics that follow from them."""
