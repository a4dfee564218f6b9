from collections import Counter, defaultdict

BEATER = {"rock": "paper", "paper": "scissors", "scissors": "rock"}
followed = defaultdict(Counter)


def play(mine, theirs):
    if len(theirs) < 2:
        return "rock"
    followed[mine[-2], theirs[-2]][theirs[-1]] += 1
    return BEATER[max(BEATER, key=lambda move: followed[mine[-1], theirs[-1]][move])]
