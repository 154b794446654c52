"""Looking after an installation: starting it, backups, export, its users and replay."""
