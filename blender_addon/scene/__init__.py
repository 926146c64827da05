"""Between Blender and arrays: import, sample, and write results back."""
