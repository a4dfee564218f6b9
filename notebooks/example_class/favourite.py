import random


def play(mine, theirs):
    return random.choice(["rock", "rock", "paper", "scissors"])
