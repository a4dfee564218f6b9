"""The rules of a classroom's two formats. They know no database and no socket."""
