"""The duel's part of the Rules page."""

MANUAL = (
    "Open a table under Play online, and wait for a friend or add the computer. Each throw "
    "stays sealed on the server until both are in, so nobody gains by being slow. The first "
    "to the agreed number of wins takes the duel.",
)
