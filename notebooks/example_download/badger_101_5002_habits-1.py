from collections import Counter, defaultdict

BEATER = {"rock": "paper", "paper": "scissors", "scissors": "rock"}


class Habits:
    def __init__(self):
        self.after = defaultdict(Counter)

    def learn(self, moves):
        self.after[moves[-2]][moves[-1]] += 1

    def guess(self, moves):
        """Return the likeliest next move, and its share so far."""
        seen = self.after[moves[-1]]
        move = max(BEATER, key=lambda one: seen[one])
        return move, seen[move] / max(seen.total(), 1)
