"""The other end of the socket: what the clients and screens of tables and rooms share."""
