"""The public Python API, exported by the package."""
