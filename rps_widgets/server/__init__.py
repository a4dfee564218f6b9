"""What tables and rooms share: sockets, accounts, the database, clocks and pushed updates."""
