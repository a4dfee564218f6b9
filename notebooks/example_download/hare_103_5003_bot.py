def play(mine, theirs):
    print("so far:", theirs)
    return theirs[-1]
