"""Where batch functions run: inline, on local processes or on Dask."""
