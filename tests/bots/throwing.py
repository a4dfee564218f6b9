def answers(bot, others):
    """Return what a bot throws against these hands."""
    thrown = []
    for other in others:
        thrown.append(bot.choose())
        bot.observe(thrown[-1], other)
    return thrown
