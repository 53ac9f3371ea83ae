"""What the ufuncs' formulas call, and the kernel that runs their loops over any layout."""
