"""The duel: two players throw sealed hands until one has the agreed number of wins."""
