from habits import BEATER, Habits

own, other = Habits(), Habits()


def play(mine, theirs):
    if len(theirs) < 2:
        return "paper"
    own.learn(mine)
    other.learn(theirs)
    if theirs[-6:] == mine[-7:-1]:
        return BEATER[mine[-1]]
    move, share = other.guess(theirs)
    if share > 0.55:
        return BEATER[move]
    return BEATER[BEATER[own.guess(mine)[0]]]
