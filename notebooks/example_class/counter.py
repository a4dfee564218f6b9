BEATER = {"rock": "paper", "paper": "scissors", "scissors": "rock"}


def play(mine, theirs):
    return BEATER[max(BEATER, key=theirs.count)]
