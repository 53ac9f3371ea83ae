"""Importing this installs the importer of the compiled modules. It has no names to offer."""
