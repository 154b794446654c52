"""The JSON API, one subject a file. The console makes its changes through it too."""
